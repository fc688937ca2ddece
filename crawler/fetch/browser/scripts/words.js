// What controls are called, in the languages that we know.

const anyOf = (...parts) => new RegExp(parts.join("|"), "iu");
const exactly = (...parts) => new RegExp(`^[^\\p{L}]*(${parts.join("|")})[^\\p{L}]*$`, "iu");

const WORDS = {
  loading: exactly(
    "loading( \\p{L}+){0,2}|please wait|(正在|努力|数据)?(加载|載入|加載)中?|読み込み中|로딩 ?중|불러오는 중",
    "wird geladen|lädt|laden|chargement( en cours)?|cargando|carregando|caricamento|загрузка|yükleniyor",
  ),
  more: anyOf(
    "^\\W*(load|show|view|see|get|display|fetch)( \\S+){0,2} (more|older|earlier|next)\\b",
    "^\\W*(more|older|earlier)( \\p{L}+){0,2}[^\\p{L}]*$",
    "更多|继续加载|もっと(見る|みる|読)|さらに(表示|読|見)|더\\s?보기|mehr (\\p{L}+ )?(laden|anzeigen|zeigen)|^mehr\\b|weitere|ältere",
    "(voir|afficher|charger) (plus|davantage)|^plus d|(cargar|ver|mostrar|carregar) m(ás|ais)|^más \\p{L}+|(carica|mostra|vedi) (altr|di più)",
    "meer (laden|tonen|weergeven)|(laad|toon) meer|(показать|загрузить) (ещ[её]|больше)|^ещ[её]|więcej|daha fazla",
    "(visa|ladda|vis|last|hent) (fler|mer)|näytä lisää|načíst další|المزيد|xem thêm|lebih banyak|เพิ่มเติม|और देखें",
  ),
  next: exactly(
    "(go to )?(the )?next( page| results| \\d+)?|older|forward|下一?[页頁]|后一?页|次(へ|のページ)?へ?|次の\\d+件|다음( ?페이지)?",
    "weiter|vor|nächste( seite)?|(page )?suivante?|(página )?siguiente|próxim[ao]( página)?|seguinte|avanti|(pagina )?successiv[ao]",
    "volgende( pagina)?|далее|впер[её]д|следующая( страница)?|następna|dalej|sonraki|nästa|neste|næste|seuraava|další",
    "التالي|tiếp( theo)?|trang sau|berikutnya|selanjutnya|ถัดไป|अगला",
  ),
  nextArrow: /^(›|>|→|❯|▶|►|⟩|〉|＞|⇨|➔|➜|chevron_right|navigate_next|arrow_forward)$/,
  lastArrow: /^(»|>>|≫)$/,
  nextName: /next|(chevron|arrow|angle|caret)[-_]?right|forward/i,
  moreName: /(load|show|view)[-_]?more|more[-_]?(btn|button)|(btn|button)[-_]?more/i,
  pagerName: /pagina|pager|paging|page[-_]?(nav|num|list|bar|box)|\bpages?\b/i,
  sliderName: /carousel|slider|swiper|slick|slideshow|splide|glide|gallery|lightbox/i,
  expand: anyOf(
    "^\\W*((read|show|see|view) (the )?(more|all|full|rest|whole)|(continue|keep) reading|expand)",
    "展开|展開|[阅閱][读讀](全文|更多|剩余)|查看(全文|全部)|显示全部|続きを(読む|見る|表示)|全文|더\\s?보기|펼치기",
    "weiterlesen|mehr (lesen|anzeigen)|alles? anzeigen|lire (la suite|plus)|tout afficher|(leer|ver) (más|todo)|seguir leyendo",
    "(leia|ler) mais|continuar lendo|leggi (tutto|di più)|lees (meer|verder)|читать (далее|полностью)|развернуть",
  ),
  comments: /comment|repl(y|ies)|评论|評論|回复|コメント|댓글|kommentar|comentari|коммент/i,
  download: anyOf(
    "download|\\b(pdf|docx?|xlsx?|pptx?|csv|zip)\\b|\\battachment|^\\W*export\\b|\\bsave as",
    "下[载載]|附件|附檔|[导匯]出|ダウンロード|添付|다운로드|내려받기|첨부|herunterladen|anhang|exportieren",
    "télécharg|pièce jointe|exporter\\b|descarg|adjunto|exportar\\b|baixar|anexo|scarica|allegato|bijlage",
    "скачать|вложение|pobierz|załącznik|indir\\b|ladda ne[dr]|last ned|lataa|stáhnout|تحميل|تنزيل|tải (về|xuống)|unduh|ดาวน์โหลด",
  ),
  // These also turn up in headlines, so they count only in a short label.
  document: anyOf(
    "\\b(report|white ?paper|full text|document|brochure|fact ?sheet|slides|transcript|get (the )?file)\\b",
    "^.{0,8}(报告|報告書?|白皮书|原文|資料|보고서)$|bericht\\b|\\banlage\\b|rapport|informe\\b|relatório|отч[её]т",
  ),
  appStore: /\b(the|our|mobile) app\b|download app|app store|google play|客户端|下[载載] ?app|アプリ/i,
  confirm: exactly("ok|yes|continue|confirm|proceed|确[定认]|確[定認]|继续|はい|확인|weiter|continuer|continuar"),
  changesState: anyOf(
    "^\\W*(delete|remove|buy|purchase|order|pay|check ?out|add to|(un)?subscribe|(un)?like|(un)?follow|vote|upvote|donate)\\b",
    "^\\W*(upload|send|e-?mail|post|publish|share|save(?! as)|bookmark|flag|request|generate|create|register|join|apply now)\\b",
    "\\b(sign|log) ?(out|off|in|up)\\b|\\b(and|&) (delete|subscribe|buy|pay)|\\b(buy|subscribe|pay) (to|for|now)|[$€£¥￥] ?\\d",
    "^\\W*report(\\W*$| (this|an?|abuse|error|issue|problem|spam|comment|post|content|user|bug)\\b)",
    "[删刪]除|[购購][买買]|支付|付费|[订訂][阅閱]|点赞|收藏|关注|退出|登[录錄出]|注[册销]|举报|上传|报告(错误|问题)|削除|購入|購読|ログアウト|삭제|구매|구독|로그아웃",
    "löschen|kaufen|bestellen|abonn|abmelden|melden\\b|supprimer|acheter|déconne|signaler|eliminar|borrar|comprar|suscrib",
    "cerrar sesión|excluir|assinar|elimina\\b|acquista|verwijder|удалить|купить|подписаться|выйти",
  ),
  close: exactly("close( \\p{L}+)?|cancel|dismiss|[关關][闭閉]|取消|閉じる|닫기|schließen|abbrechen|fermer|annuler|cerrar|fechar|chiudi"),
  consent: /cookie|consent|gdpr|didomi|onetrust|usercentrics|sp_message|\bcmp\b|privacy|datenschutz|隐私|隱私|クッキー|쿠키|куки/i,
  decline: anyOf(
    "reject|decline|refuse|deny|disagree|(necessary|essential|required)( cookies)? only|only (necessary|essential|required)|no,? thanks",
    "without (accepting|agreeing)|拒[绝絕否]|不同意|仅必要|거부|ablehnen|nur (notwendig|erforderlich|essen)|sans accepter|rechaz|rejeit|recus|rifiut|weiger|отклон",
  ),
  accept: anyOf(
    "accept|agree|allow|got it|understand|^ok(ay)?\\W*$|同意|接受|知道了|동의|akzeptier|zustimm|einverstanden|acept|aceit|accett|akkoord|принять|соглас",
  ),
  notAChoice: anyOf(
    "\\bsort|order ?by|newest|oldest|relevance|ascending|descending|per[-_ ]?page|page[-_ ]?size|/ ?page|\\brows\\b|\\blang|locale|theme|currency",
    "font[-_ ]?size|排序|每页|条/页|语言|語言|並び|言語|정렬|sortier|sprache|pro seite|trier|langue|par page|ordenar|idioma|сортир",
  ),
  settingValue: exactly(
    "english|deutsch|français|español|italiano|português|русский|(简体|繁體)?中文|日本語|한국어|en|de|fr|es|zh|ja",
    "dark( mode)?|light( mode)?|grid( view)?|list( view)?",
  ),
};

const NOISE = anyOf(
  "//[^/]*(google-analytics|googletagmanager|googlesyndication|googleadservices|doubleclick|adnxs|adsystem|criteo|taboola|outbrain)\\.",
  "//[^/]*(scorecardresearch|chartbeat|hotjar|clarity|mixpanel|amplitude|segment|sentry|nr-data|newrelic|cnzz|umeng|hm\\.baidu|mc\\.yandex)\\.",
  "/(collect|beacon|telemetry|track|tracking|pixel|rum|heartbeat|ping|pageview|socket\\.io|sockjs)(\\.\\w+)?/?(\\?|$)",
);
