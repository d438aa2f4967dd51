//! `resolve`, `train resolver`, `eval resolver` and nominal frames, as a user runs them.

use std::{fs, process::Command};

use serde_json::Value;
use tempfile::TempDir;

const STORY: &str = "一郎は新聞を読んで、捨てた。しかし妹はそれを読みたかった。\n";

/// A folder that commands run in.
struct Folder(TempDir);

impl Folder {
    fn with(text: &str) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("a.txt", text);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// Runs a command that must end with this status. Returns its output and its messages.
    fn ending(&self, status: i32, command: &str) -> [String; 2] {
        let mut tsugi = Command::new(env!("CARGO_BIN_EXE_tsugi"));
        let output = tsugi.args(command.split(' ')).env_remove("TSUGI_KB").current_dir(&self.0).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{command}: {}", texts[1]);
        texts
    }

    fn run(&self, command: &str) -> String {
        let [output, _] = self.ending(0, command);
        output
    }

    fn json(&self, command: &str) -> Vec<Value> {
        self.run(command).split_terminator('\n').map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn relations(sentences: &[Value]) -> impl Iterator<Item = &Value> {
    sentences.iter().flat_map(|sentence| sentence["relations"].as_array().unwrap())
}

/// Each relation of a text as `kind anaphor type antecedent`.
fn answers(text: &str) -> Vec<String> {
    let sentences = Folder::with(text).json("resolve a.txt --json");
    let describe = |relation: &Value| {
        let parts = ["/kind", "/anaphor/text", "/type", "/antecedent/text"];
        parts.map(|part| relation.pointer(part).unwrap().as_str().unwrap()).join(" ")
    };
    relations(&sentences).map(describe).collect()
}

fn assert_finds(text: &str, wanted: &[&str]) {
    let found = answers(text);
    wanted.iter().for_each(|answer| assert!(found.iter().any(|own| own == answer), "{answer}: {found:?}"));
}

#[test]
fn the_example_of_the_paper_has_every_kind_of_answer() {
    assert_finds(
        STORY,
        &["overt 読んで ヲ 新聞", "hidden 捨てた ガ 一郎", "bridging 妹 ノ 一郎", "coreference それ = 新聞"],
    );
    assert_finds("母はケーキを買って、家で食べた。", &["zero 食べた ヲ ケーキ"]);
}

#[test]
fn the_author_is_a_candidate() {
    assert_finds("昨日、新しいカフェに行きました。", &["zero 行き ガ 著者"]);
}

#[test]
fn a_pronoun_agrees_in_gender() {
    assert_finds("太郎は花子に本を貸した。彼女は喜んだ。", &["coreference 彼女 = 花子"]);
}

#[test]
fn the_text_view_only_adds_brackets() {
    let shown = Folder::with(&format!("{STORY}\n{STORY}")).run("resolve a.txt");
    assert!(shown.contains("それ［＝新聞］を"), "{shown}");
    let plain: String = shown.split(['［', '］']).step_by(2).collect();
    let lines = STORY.replacen('。', "。\n", 1);
    assert_eq!(plain, format!("{lines}\n{lines}"));
}

#[test]
fn offsets_count_the_characters_of_the_input() {
    let text = format!("𠮷田さんは ﾊﾞｽ に乗った。\n　\"A<B>\\\"を買って、家で食べた。\n\n{}", STORY.repeat(700));
    let characters: Vec<char> = text.chars().collect();
    let sentences = Folder::with(&text).json("resolve a.txt --from lines --to json");
    let mentions = relations(&sentences).flat_map(|relation| [&relation["anaphor"], &relation["antecedent"]]);
    for item in mentions.chain(&sentences).filter(|item| !item["start"].is_null()) {
        let [start, end] = ["start", "end"].map(|field| item[field].as_u64().unwrap() as usize);
        assert_eq!(item["text"], String::from_iter(&characters[start..end]));
    }
}

#[test]
fn a_long_document_is_resolved_across_its_cuts_on_any_threads() {
    let folder = Folder::with(&"新聞を買った。それを読んだ。ありがとう。\n".repeat(2000));
    let sentences = folder.json("resolve a.txt --json --threads 1");
    assert_eq!(sentences, folder.json("resolve a.txt --json --threads 3"));
    assert_eq!(sentences.len(), 6000);
    let resolved = |relation: &&Value| relation["type"] == "=" && relation["anaphor"]["text"] == "それ";
    assert_eq!(relations(&sentences).filter(resolved).count(), 2000);
}

#[test]
fn no_antecedent_is_in_another_document() {
    let sentences = Folder::with("一郎は新聞を読んだ。\n\n妹はそれを読みたかった。\n").json("resolve a.txt --json");
    assert!(relations(&sentences[1..]).all(|relation| relation["antecedent"]["sentence"] != "1-1"));
}

#[test]
fn knp_keeps_its_analysis_and_ids_and_gets_new_tags() {
    let folder = Folder::with(STORY);
    let parsed = folder.run("parse a.txt --to knp").replace("S-ID:1-", "S-ID:story-");
    folder.write("a.knp", &parsed.replace("+ -1D\n", "+ -1D <rel type=\"ガ\" target=\"古い答え\"/>\n"));
    let tagged = folder.run("resolve a.knp --to knp");
    assert!(tagged.contains(r#"<rel type="=" target="新聞" sid="story-1" id="1"/>"#), "{tagged}");
    assert!(!tagged.contains("古い答え"));
    assert!(tagged.lines().map(|line| line.split(" <rel").next().unwrap()).eq(parsed.lines()));
}

/// A folder whose `own.knp` gives to the reader all that the built-in model gives to the author.
fn tagged_corpus() -> Folder {
    let nouns = ["本", "服", "皿", "靴", "机", "傘", "箱", "鍵", "紙", "袋"];
    let folder = Folder::with(&nouns.map(|noun| format!("昨日、{noun}を買いました。家で使いました。\n\n")).concat());
    folder.write("own.knp", &folder.run("resolve a.txt --to knp").replace("著者", "読者"));
    folder
}

#[test]
fn a_model_learns_the_conventions_of_a_users_corpus() {
    let folder = tagged_corpus();
    let zero = |options: &str| {
        let report = folder.json(&format!("eval resolver own.knp --json{options}"));
        ["resolver", "raw_text", "paper"].map(|system| report[0][system]["zero"]["f1"].as_f64().unwrap())
    };
    assert!(zero("")[0] < 0.6);
    folder.run("train resolver own.knp -o own.model");
    let [resolver, raw_text, paper] = zero(" --model own.model");
    assert!(resolver > 0.9 && raw_text > 0.9 && paper > 0.5, "{resolver} {raw_text} {paper}");
    assert!(folder.run("resolve a.txt --model own.model").contains("［読者が］買いました"));
    assert!(folder.run("eval resolver own.knp --model own.model").contains("2004 algorithm"));
}

#[test]
fn training_on_text_and_pronouns_gives_the_same_file_on_any_threads() {
    let folder = tagged_corpus();
    folder.write("pronouns.txt", "-\t猫が魚を食べた。それは空腹だった。\n-\tそれ\n-\t猫、魚\n-\t猫\n\n");
    let [first, second] = [1, 3].map(|threads| {
        let options = format!("--pronouns pronouns.txt --epochs 2 --threads {threads} --text a.txt");
        folder.run(&format!("train resolver own.knp {options} -o own.model"));
        fs::read(folder.0.path().join("own.model")).unwrap()
    });
    assert!(first == second);
    assert_eq!(folder.json("resolve a.txt --model own.model --json").len(), 20);
}

#[test]
fn a_corpus_without_tags_is_refused() {
    let folder = Folder::with(STORY);
    folder.write("a.knp", &folder.run("parse a.txt --to knp"));
    assert!(folder.ending(2, "train resolver a.knp -o a.model")[1].contains("no <rel> tags"));
    assert!(folder.ending(2, "eval resolver a.txt")[1].contains("must be in KNP format"));
}

#[test]
fn nouns_get_frames_from_phrases_compounds_and_chains() {
    let folder = Folder::with(
        "チームのコーチが来た。\n\n球団のコーチに会った。\n\n水泳のコーチの話を聞いた。\n\nテニスコーチを探した。\n\n\
         机の引き出しを開けた。\n\n箪笥の引き出しを閉めた。\n\n預金の引き出しが増えた。\n",
    );
    folder.run("ingest a.txt --work work");
    folder.run("seal --work work -o a.tsugi");
    let frames = |noun: &str| folder.json(&format!("frames {noun} --kb a.tsugi --no-backoff --json"));
    let coach = frames("コーチ");
    assert_eq!(coach.len(), 1);
    let slots = coach[0]["slots"].to_string();
    assert!(["所属", "チーム", "[スポーツ]", "水泳", "テニス"].iter().all(|word| slots.contains(word)), "{slots}");
    assert_eq!(frames("引き出し").len(), 2);
}
