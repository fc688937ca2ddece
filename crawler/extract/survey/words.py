"""The words by which pages label their parts, in the languages that sites most often use."""

import re


def _whole(words: str) -> re.Pattern[str]:
    """Matches a label that says only this, apart from arrows and punctuation."""
    return re.compile(rf"[\W_]{{0,6}}(?:{words})[\W_]{{0,6}}", re.IGNORECASE)


_THINGS = r"(?: (?:page|posts?|entries|articles|stories|news|results|items|updates|releases|\d+))"

NEXT = _whole(
    rf"(?:go to )?(?:next|older|earlier){_THINGS}{{0,2}}|previous (?:entries|posts|articles|stories)"
    r"|下一?[页頁]|后一?页|後一?頁|更早.{0,4}|次(?:へ|のページへ?|ページ|の\d+件)?|過去の投稿|다음(?: ?페이지)?"
    r"|weiter|vor|vorwärts|(?:zur )?nächsten?(?: seite)?|ältere(?: \w+)?|(?:page |articles )?suivante?s?"
    r"|(?:\w+ )?plus anciens|(?:página )?siguientes?|entradas (?:anteriores|antiguas)|próxim[ao](?: página)?"
    r"|seguinte|(?:pagina )?successiv[aoi]|avanti|volgende(?: pagina)?|oudere \w+|następna(?: strona)?|dalej|starsze"
    r"|další|nästa(?: sida)?|næste|neste|seuraava|következő|sonraki(?: sayfa)?|далее|дальше|впер[её]д"
    r"|следующая(?: страница)?|наступна|далі|επόμενη|التالي|הבא|بعدی|अगला|ถัดไป|berikutnya|selanjutnya|trang sau|tiếp"
)
NEXT_ARROW = re.compile(r"[>›»→⟩❯▶►＞]|>>")
EARLIER = _whole(
    rf"(?:prev|previous|newer|first){_THINGS}?|上一?[页頁]|前一?[页頁]|前(?:へ|のページへ?)|이전|zurück|neuere(?: \w+)?"
    r"|vorherige(?: seite)?|(?:page )?précédente?|anterior|precedente|vorige|poprzednia|назад|предыдущая|[<‹«←]"
)
LAST = _whole(r"last(?: page)?|[末尾][页頁]|最后一页|最後(?:へ|のページ)?|letzte(?: seite)?|dernière(?: page)?|última")
MORE = _whole(
    rf"(?:load|show|see|view) (?:\d+ )?(?:more|older){_THINGS}?|more{_THINGS}?"
    r"|(?:点击)?(?:加载|加載|載入|查看|显示|顯示)?更多.{0,2}"
    r"|もっと(?:見る|読む)|さらに(?:表示|読み込む)|더 ?보기|(?:mehr|weitere)(?: \w+)? (?:laden|anzeigen)"
    r"|(?:voir|charger|afficher) plus"
    r"|(?:cargar|ver|mostrar) más|(?:carregar|ver) mais|(?:carica|mostra) altr[io]|meer laden"
    r"|(?:показать|загрузить) ещ[её]"
)
# Says what a link does, and not what it leads to.
GENERIC_LABEL = _whole(
    r"(?:read|learn|see|view|find out) (?:more|on|details|(?:the )?(?:full )?(?:story|article|post))|continue reading"
    r"|more|details?|view|open|link|permalink|here|(?:download|view|open)? ?(?:pdf|docx?|xlsx?|pptx?|zip|csv|file)?"
    r"(?:[ ,(]{1,3}[\d.,]{1,7} ?[km]i?b)?|download|english"
    r"|weiterlesen|mehr(?: lesen| erfahren)?|herunterladen|lire la suite"
    r"|en savoir plus|télécharger|leer más|descargar|leia mais|leggi tutto|lees meer|подробнее|скачать"
    r"|(?:阅读|閱讀|查看|点击)?(?:全文|更多|详情|詳情|详细|下载|下載|查看)|附件\d?|続きを読む|詳細|ダウンロード"
)
RELATED = re.compile(
    r"\W*(?:related|recommended|see also|read (?:next|also|more)|also read|further reading|you (?:may|might)"
    r"|more (?:from|on|like|in)\b|most (?:read|popular|viewed)|popular|trending|\d* ?comments?\b|ähnliche|verwandte"
    r"|mehr zum|das könnte|lesen sie auch|auch interessant|meistgelesen|[àa] lire aussi|sur le même|lire aussi|te puede"
    r"|leia também"
    r"|(?:artículos|noticias) relacionad|читайте также|похожие|相[关關]|延伸|猜你|推荐阅读|热门|熱門|阅读排行|関連"
    r"|人気|관련)",
    re.IGNORECASE,
)
LOADING = re.compile(
    r"\W*(?:loading|please wait|just a moment|one moment|wird geladen|lädt|chargement|cargando|carregando|caricamento"
    r"|загрузка|(?:\w{0,4})(?:加载中|加載中|載入中|正在加载)|请稍[候等后]|読み込み中"
    r"|로딩)(?:[^.。]{0,30}(?:\.{2,}|。{2,}|$)|\W*$)"
    r"|.{0,80}(?:(?:enable|requires?|needs?|without|turn on|aktivieren?|activer|启用|开启) ?.{0,12}javascript)"
    r"|.*\{\{.+\}\}",
    re.IGNORECASE,
)
NOT_FOUND = re.compile(
    r"\W*(?:(?:error|fehler|erreur)? ?404(?:\W*$|\W+(?:error|page|not|file|seite|页面))"
    r"|(?:(?:oops|sorry|error)\W+)?(?:(?:the|this|that) )?(?:page |article |post |story |content |file )?"
    r"(?:you.{1,30} )?(?:was |is |could |can)?(?:not|n.t|.t|nothing) (?:be )?found\W*$"
    r"|(?:(?:oops|sorry)\W+)?(?:(?:the|this|that) )?(?:page|article) (?:you.{1,30} )?(?:does ?n.t|no longer) exist"
    r"|(?:(?:oops|sorry)\W+)?we (?:can|could) ?n?.t find (?:the|that|this) page|something went wrong\W*$"
    r"|access denied\W*$|(?:there are )?no (?:\w+ ){0,2}(?:posts|results|items|articles|entries|news)(?: \w+){0,3}\W*$"
    r"|暂无(?:数据|内容|信息)"
    r"|seite (?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|página n(?:o|ão) encontrada|pagina non trovata"
    r"|страница не найдена|.{0,12}(?:页面|頁面|网页|文章|内容)(?:不存在|未找到|已删除|已被删除)"
    r"|.{0,6}找不到.{0,4}[页頁]|.{0,6}ページ[がは]見つかりません)",
    re.IGNORECASE,
)
# The title, or last part of the path, of a page about the site itself.
HOUSEKEEPING = _whole(
    r"about(?:[ _-]?(?:us|me|this[ -]site))?|who[ -]we[ -]are|contacts?(?:[ _-]?us)?|get[ -]in[ -]touch|imprint"
    r"|legal(?:[ -]notices?)?"
    r"|(?:privacy|cookies?)(?:[ _-](?:policy|notice|statement|settings))?|disclaimer|accessibility(?:[ -]statement)?"
    r"|terms(?:[ _-](?:of[ _-](?:use|service)|(?:and[ _-]|& )?conditions))?|tos|copyright|site[ -]?map|advertise"
    r"|subscribe|(?:log|sign)[ _-]?(?:in|up)|register|search(?: results?(?: for.*)?)?|impressum"
    r"|datenschutz(?:erkl(?:ä|ae)rung)?|kontakt|agb"
    r"|(?:ü|ue)ber[ -](?:uns|mich)|suche|anmelden|mentions[ -]l[ée]gales|[àa][ -]propos|qui[ -]sommes[ -]nous"
    r"|contacto|contato"
    r"|aviso[ -]legal|qui[ée]nes[ -]somos|pol[íi]tica[ -]de[ -]privacidade?|chi[ -]siamo|contatti|о нас|контакты"
    r"|关于我们|關於我們|关于本站|联系我们|聯絡我們|联系方式|隐私(?:政策|声明)|隱私權?政策|[版法][权律]声明|免责声明"
    r"|用户协议|服务条款|网站地图"
    r"|(?:用户)?登[录入]|注册|搜索(?:结果)?|会社概要|お問い?合わ?せ|プライバシーポリシー|利用規約|ログイン"
)
LANGUAGE_NAME = _whole(
    r"english|deutsch|français|español|italiano|português|nederlands|polski|русский|türkçe|svenska|العربية|日本語"
    r"|한국어|(?:简体|繁體|繁体)(?:中文|版)?|中文版?|英文版?|en|de|fr|es|pt|ru|zh|ja"
)
ACTION = _whole(
    r"(?:log|sign) ?(?:in|out|up|off)|my account|print(?: this(?: page| article)?)?|share(?: on \w+)?|reply|delete|edit"
    r"|unsubscribe|add to (?:cart|basket)|anmelden|abmelden|drucken|imprimer|登[录入出]|注册|退出|打印(?:本页)?|分享"
    r"|回复|删除|ログイン"
)
