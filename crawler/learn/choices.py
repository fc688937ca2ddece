"""The further lists that a page's tabs, filter buttons and selectors lead to."""

from dataclasses import asdict

from crawler.learn.view import fold
from crawler.model import Choice, Task

MOST_CHOICES = 300
_DEEPEST = 3  # such as a tab, a year and a type


def choice_tasks(task: Task, choices: list[Choice], titles: list[str]) -> list[Task]:
    """Groups are combined in page order, so each combination comes once. `titles` are those of the list's entries."""
    made, steps = task.data.get("groups", []), task.data.get("steps", [])
    entries = {fold(title) for title in titles} - {""}
    rows = {choice.group for choice in choices if any(title in fold(choice.label) for title in entries)}
    groups = [group for group in dict.fromkeys(choice.group for choice in choices) if group not in rows]
    later = groups[groups.index(made[-1]) + 1 :] if made and made[-1] in groups else set(groups) - set(made)
    return [
        Task(
            task.url,
            "list",
            {"steps": [*steps, asdict(choice.step)], "groups": [*made, choice.group]},
            f"{task.key} > {choice.label}",
        )
        for choice in choices[:MOST_CHOICES]
        if choice.group in later and not choice.selected and len(made) < _DEEPEST
    ]
