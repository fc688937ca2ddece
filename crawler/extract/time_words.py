"""The words with which dates are written, in the languages that are read without dateparser."""

_MONTH_NAMES = (
    "jan january januar jänner janvier janv enero ene gennaio gen janeiro januari stycznia ledna ocak января",
    "feb february februar février fevrier févr fév febrero febbraio fevereiro fev februari lutego února şubat февраля",
    "mar march märz maerz mär mrz mars marzo março maart mrt marts maret marca března mart марта",
    "apr april avril avr abril abr aprile kwietnia dubna nisan апреля",
    "may mai mayo maggio mag maio mei maj maja května mayıs мая",
    "jun june juni juin junio giugno giu junho czerwca června haziran июня",
    "jul july juli juillet juil julio luglio lug julho lipca července temmuz июля",
    "aug august août aout agosto ago augustus augusti agustus sierpnia srpna ağustos августа",
    "sep sept september septembre septiembre settembre set setembro września září eylül сентября",
    "oct october oktober okt octobre octubre ottobre ott outubro października října ekim октября",
    "nov november novembre noviembre novembro listopada listopadu kasım ноября",
    "dec december dezember dez décembre decembre déc diciembre dic dicembre dezembro desember grudnia prosince "
    "aralık декабря",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_UNIT_NAMES = {
    "seconds": "s sec secs second seconds sekunde sekunden seconde secondes segundo segundos secondi 秒 秒钟 秒鐘",
    "minutes": "m min mins minute minutes minuten minuto minutos minuti 分 分钟 分鐘",
    "hours": "h hr hrs hour hours std stunde stunden heure heures hora horas ora ore 小时 小時 時間 钟头",
    "days": "d day days tag tagen jour jours día días dia dias giorno giorni 天 日",
    "weeks": "w week weeks woche wochen semaine semaines semana semanas settimana settimane 周 週 週間 星期",
    "months": "mo month months monat monaten mois mes meses mês mese mesi 月 ヶ月 か月",
    "years": "y yr yrs year years jahr jahren an ans año años ano anos anno anni 年",
}
UNITS = {name: unit for unit, names in _UNIT_NAMES.items() for name in names.split()}

_AMOUNT_NAMES: dict[float, str] = {
    0.5: "半",
    1: "a an one einer einem un une una um uma 一",
    2: "two 两 兩 二",
    **dict[float, str](enumerate("三四五六七八九十", 3)),
}
AMOUNTS = {name: amount for amount, names in _AMOUNT_NAMES.items() for name in names.split()}

_DAY_NAMES = (
    "today heute aujourd'hui aujourd’hui hoy hoje oggi vandaag 今天 今日",
    "yesterday gestern hier ayer ontem ieri gisteren 昨天 昨日",
    "vorgestern avant-hier anteayer 前天",
)
DAYS_AGO = {name: days for days, names in enumerate(_DAY_NAMES) for name in names.split()}

JUST_NOW = frozenset(
    ("just now", "now", "moments ago", "gerade eben", "à l'instant", "刚刚", "剛剛", "刚才", "たった今")
)
