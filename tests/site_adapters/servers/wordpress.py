"""Debian's WordPress in the sub-folder /blog/, on MariaDB and PHP's own web server."""

from tests.site_adapters.servers.processes import HERE

_ROUTER = """<?php
if (is_file("www" . urldecode(strtok($_SERVER["REQUEST_URI"], "?")))) return false;
error_log("GET " . $_SERVER["REQUEST_URI"]);
if (!str_starts_with($_SERVER["REQUEST_URI"], "/blog")) return http_response_code(404);
$_SERVER["PHP_SELF"] = "/blog/index.php";
unset($_SERVER["PATH_INFO"]);
require "www/blog/index.php";
"""


def start(server):
    server.url += "blog/"
    home = server.url.rstrip("/")
    constants = {"DB_NAME": "site", "DB_USER": "root", "DB_PASSWORD": "", "DB_CHARSET": "utf8mb4"}
    constants |= {"DB_HOST": f"127.0.0.1:{server.start_database()}", "WP_HOME": home, "WP_SITEURL": home}
    constants |= {"WP_CONTENT_URL": f"{home}/wp-content", "WP_HTTP_BLOCK_EXTERNAL": "1", "DISABLE_WP_CRON": "1"}
    defines = "".join(f"define('{name}', '{value}');" for name, value in constants.items())
    (server.folder / "www").mkdir()
    server.run("cp", "-rL", "/usr/share/wordpress", "www/blog")  # Debian's tree is full of links
    config = f"<?php {defines} $table_prefix = 'wp_'; require ABSPATH . 'wp-settings.php';"
    (server.folder / "www/blog/wp-config.php").write_text(config)
    (server.folder / "router.php").write_text(_ROUTER)
    server.run("php", HERE / "wordpress.php")
    server.environment["PHP_CLI_SERVER_WORKERS"] = "3"
    server.serve("php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{server.port}", "-t", "www", "router.php")
    server.edit = lambda slug, sentence: php(
        server,
        f"$post = get_page_by_path('{slug}', OBJECT, 'post');"
        f"wp_update_post(['ID' => $post->ID, 'post_content' => $post->post_content . '<p>{sentence}</p>']);",
    )


def php(server, code):
    return server.run("php", "-r", f"require 'www/blog/wp-load.php'; {code}")
