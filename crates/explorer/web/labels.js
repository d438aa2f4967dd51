const LABELS = {
  otherLanguage: ["English", "日本語"],
  search: ["出来事を検索（例: 薬を飲む）", "Search an event, such as 薬を飲む"],
  views: ["表示", "Views"],
  event: ["出来事", "Events"],
  noun: ["名詞", "Nouns"],
  frames: ["格フレーム", "Case frames"],
  text: ["文章解析", "Text"],
  motto: ["何の次に、何が起こるか。", "What follows what, and who takes part."],
  introduction: [
    "出来事を入力すると、その前後に起こることと、両方に関わる人や物が分かります。活用形や文のままでも検索できます。",
    "Type an event in Japanese to see what comes before and after it, and who or what takes part in both. Any form will do, even a whole sentence.",
  ],
  startHere: ["ここから始める", "Start here"],
  entries: ["項目", "entries"],
  sentences: ["文", "sentences"],
  predicates: ["述語", "predicates"],
  frameCount: ["格フレーム", "case frames"],
  before: ["その前に", "Before"],
  after: ["その後に", "After"],
  relation: ["関係", "Relation"],
  all: ["すべて", "all"],
  sequence: ["継起", "sequence"],
  cause: ["原因", "cause"],
  condition: ["条件", "condition"],
  purpose: ["目的", "purpose"],
  sort: ["並び順", "Sort by"],
  score: ["スコア", "score"],
  count: ["頻度", "count"],
  documents: ["文書数", "documents"],
  probability: ["共有項の確率", "probability of the links"],
  show: ["形式", "Show as"],
  list: ["一覧", "list"],
  graph: ["グラフ", "graph"],
  shared: ["共有項", "Shared arguments"],
  sharedOnly: ["あるものだけ", "required"],
  nothingShared: ["共有される項はありません。", "No argument is shared."],
  more: ["もっと見る", "Show more"],
  nothing: ["該当する項目はありません。", "No entries."],
  near: ["近い出来事", "Near events"],
  trail: ["たどった道", "Your path"],
  answeredFrom: ["近い出来事から", "From a near event"],
  form: ["辞書形", "dictionary form"],
  "fewer-arguments": ["項を減らした形", "fewer arguments"],
  "more-arguments": ["項を補った形", "more arguments"],
  "head-noun": ["主辞の名詞", "head noun"],
  class: ["名詞のクラス", "noun class"],
  "similar-noun": ["似た名詞", "similar noun"],
  paraphrase: ["言い換え", "paraphrase"],
  predicate: ["述語のみ", "bare predicate"],
  openEntry: ["項目を開く", "Open the entry"],
  examples: ["根拠となる文", "Support sentences"],
  noExamples: ["このファイルには文が入っていません。", "This file holds no sentences for the entry."],
  takesPart: ["この名詞が関わる項目", "Entries that the noun takes part in"],
  askNoun: [
    "名詞を検索すると、それが関わる項目が分かります。",
    "Search a noun to see the entries that it takes part in.",
  ],
  askWord: [
    "動詞、形容詞、名詞を検索すると、その格フレームが分かります。",
    "Search a verb, adjective or noun to see its case frames.",
  ],
  noFrames: ["この語の格フレームはありません。", "The word has no case frames."],
  uses: ["例", "examples"],
  paste: [
    "日本語の文章を貼り付けると、係り受けと省略された項が分かります。",
    "Paste Japanese text to see its dependencies and omitted arguments.",
  ],
  analyze: ["解析する", "Analyse"],
  zero: ["省略", "omitted"],
  bridging: ["橋渡し", "bridging"],
  coreference: ["共参照", "coreference"],
  fromStarter: [
    "このファイルにはないため、内蔵の知識ベースの格フレームを示します。",
    "The file has none for this word, so these are the starter's.",
  ],
  failed: ["表示できませんでした", "This view could not be shown"],
};

const LANGUAGES = ["ja", "en"];

export let language = LANGUAGES.find((known) => known === localStorage.getItem("language"));
language ??= navigator.language.startsWith("ja") ? "ja" : "en";

export function switchLanguage() {
  language = language === "ja" ? "en" : "ja";
  localStorage.setItem("language", language);
}

/** A label in the reader's language. */
export const t = (name) => LABELS[name][LANGUAGES.indexOf(language)];

/** A count, or a dash for what a pair list did not say. */
export const number = (value) => value?.toLocaleString(language) ?? "–";
