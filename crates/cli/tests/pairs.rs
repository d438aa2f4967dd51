//! `extract --pairs`, `train shared`, `eval shared` and `train prior`, as a user runs them.

use std::{fs, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder that commands run in.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Folder(folder)
    }

    /// Runs a command that must end with this status. Returns its output and its messages.
    fn ending(&self, status: i32, command: &str) -> [String; 2] {
        let mut tsugi = Command::new(env!("CARGO_BIN_EXE_tsugi"));
        let output = tsugi.args(command.split(' ')).env_remove("TSUGI_KB").current_dir(&self.0).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{command}: {}", texts[1]);
        texts
    }

    fn run(&self, command: &str) -> [String; 2] {
        self.ending(0, command)
    }

    fn json(&self, command: &str) -> Vec<Value> {
        self.run(command)[0].lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

fn answers(list: &str, options: &str) -> Vec<Value> {
    Folder::with(&[("list.tsv", list)]).json(format!("extract --pairs list.tsv {options}").trim_end())
}

/// Forty pairs in which a transitive second verb has the label `transitive`, and the rest share nothing.
fn labels(transitive: &str) -> String {
    let pairs = ["本", "服", "皿", "靴", "机", "傘", "箱", "鍵", "紙", "袋"].map(|noun| {
        let rows = [("捨てる", transitive), ("売る", transitive), ("雨が降る", "φ"), ("日が暮れる", "")];
        rows.map(|(second, label)| format!("{noun}を買う\t{second}\t{label}\n")).concat()
    });
    format!("first\tsecond\tshared\n{}", pairs.concat())
}

/// Documents in which fish are caught and then grilled.
fn corpus() -> String {
    let stories = ["魚を釣って焼いた", "本を借りて読んだ", "服を洗ってから干した", "雨が降ったので傘を差した"];
    (0..400).map(|n| format!("{n}日目に{}。\n\n", stories[n % stories.len()])).collect()
}

#[test]
fn each_kind_of_link_is_found_without_support() {
    let cases = [
        ("雑誌を買う\t読む", "g-g w-w"),
        ("花瓶を落とす\t割れる", "w-g"),
        ("掃除機が壊れる\t修理する", "g-w"),
        ("雨が降る\t傘を差す", ""),
        ("叱られる\t泣き出す", "g-g"),
    ];
    let found = answers(&cases.map(|(pair, _)| pair).join("\n"), "");
    assert_eq!(Vec::from_iter(found.iter().map(|entry| &entry["shared"])), cases.map(|(_, shared)| shared));
    assert_eq!(
        found[0]["participants"],
        json!([{"link": "g-g", "nouns": ["〈人〉"]}, {"link": "w-w", "nouns": ["雑誌"]}])
    );
}

#[test]
fn support_names_the_participants_but_formal_nouns_name_none() {
    let found =
        answers("茹でる\t刻む\t大根を茹でて刻んだ。\t余ったものを茹でて刻む。\t大根を軽く茹でてから刻みます。\n", "");
    let nouns = found[0]["participants"][1]["nouns"].as_array().unwrap();
    assert_eq!((&found[0]["shared"], &found[0]["count"], &nouns[0]), (&json!("g-g w-w"), &json!(3), &json!("大根")));
    assert!(["もの", "物", "〈補文〉"].iter().all(|junk| !nouns.contains(&json!(junk))), "{nouns:?}");
}

#[test]
fn formats_and_threads_change_nothing() {
    let rows = |row: fn(usize, &str) -> String| -> String {
        (1..3000).map(|n| row(n, ["読む", "捨てる", "雨が降る"][n % 3])).collect()
    };
    let folder = Folder::with(&[
        ("a.tsv", &rows(|n, second| format!("{n}冊の本を買う\t{second}\n"))),
        ("a.csv", &rows(|n, second| format!("{n}冊の本を買う,{second}\n"))),
        ("a.jsonl", &rows(|n, second| format!("{}\n", json!({"first": format!("{n}冊の本を買う"), "second": second})))),
    ]);
    fs::write(folder.0.path().join("a.tsv.zst"), zstd::encode_all(&*folder.read("a.tsv"), 0).unwrap()).unwrap();
    let [expected, _] = folder.run("extract --pairs a.tsv --threads 1");
    for (line, n) in expected.lines().zip(1..) {
        assert!(line.contains(&format!("\"{n}冊の本を買う\"")), "{line}");
    }
    for list in ["a.csv", "a.jsonl", "a.tsv.zst"] {
        assert!(folder.run(&format!("extract --pairs {list} --threads 3"))[0] == expected, "{list}");
    }
    folder.run("extract --pairs a.tsv -o out.jsonl.zst");
    assert!(zstd::decode_all(&*folder.read("out.jsonl.zst")).unwrap() == expected.as_bytes());
}

#[test]
fn an_unknown_predicate_gets_a_lower_probability() {
    let found = answers("雑誌を買う\t読む\n雑誌を買う\tヌヘポゾする\n???\t!!!\n", "");
    let probabilities = Vec::from_iter(found.iter().map(|entry| entry["probability"].as_f64().unwrap()));
    assert!(probabilities[1..].iter().all(|&unknown| unknown < probabilities[0]), "{probabilities:?}");
}

#[test]
fn every_method_explains_the_answer_that_it_gives() {
    for method in ["network", "joint", "combined", "similarity"] {
        let pair = "雑誌を買う\t読む\t駅で雑誌を買って読んだ。\n";
        let mut entry = answers(pair, &format!("--method {method} --explain")).remove(0);
        let explanation = entry.as_object_mut().unwrap().remove("explanation").unwrap();
        assert_eq!(entry, answers(pair, &format!("--method {method}"))[0]);
        assert_eq!((&explanation["method"], &explanation["support"]), (&json!(method), &json!(1)));
        assert!(explanation["frames"][0][0]["id"].as_str().unwrap().starts_with("買う:"), "{explanation}");
        assert!(explanation["links"][0]["features"][0]["effect"].is_number(), "{explanation}");
    }
    assert_eq!(answers("花瓶を落とす\t割れる\n", "--method g-g")[0]["shared"], "g-g");
}

#[test]
fn repeated_pairs_merge_in_a_knowledge_base() {
    let list = "first\tsecond\tcount\n雑誌を買う\t読む\t3\n花瓶を落とす\t割れる\t1\n雑誌を買った\t読みます\t4\n";
    let folder = Folder::with(&[("list.tsv", list)]);
    folder.run("extract --pairs list.tsv -o list.tsugi");
    folder.run("verify --kb list.tsugi");
    assert_eq!(folder.json("stats --json --kb list.tsugi")[0]["entries"], 2);
    assert_eq!(folder.json("lookup 雑誌を買う --json --kb list.tsugi")[0]["count"], 7);
}

#[test]
fn a_mined_pair_is_answered_as_the_knowledge_base_has_it() {
    let folder = Folder::with(&[("corpus.txt", &corpus()), ("list.tsv", "魚を釣る\t焼く\n")]);
    for options in ["", " --no-examples"] {
        folder.run(&format!("build corpus.txt -o own.tsugi{options}"));
        let mut entry = folder.json("extract --pairs list.tsv --kb own.tsugi").remove(0);
        entry.as_object_mut().unwrap().remove("id");
        assert_eq!(entry["count"], 100);
        assert!(folder.json("export --to jsonl --examples 5 --kb own.tsugi").contains(&entry), "{entry}");
    }
}

#[test]
fn kyoto_frames_serve_extract_train_and_eval() {
    let entry = |word: &str| {
        let slot = r#"<argument case="ヲ格" frequency="30"><component frequency="30">本/ほん</component></argument>"#;
        let frame = format!(r#"<caseframe id="{word}:動7" frequency="30">{slot}</caseframe>"#);
        format!(r#"<entry headword="{word}" predtype="動">{frame}</entry>"#)
    };
    let xml = format!("<caseframedata>{}{}</caseframedata>", entry("買う/かう"), entry("捨てる/すてる"));
    let folder = Folder::with(&[("kyoto.xml", &xml), ("labels.tsv", &labels("g-g w-w"))]);
    folder.run("ingest --frames kyoto.xml --work work");
    folder.run("seal --work work -o kyoto.tsugi");
    for command in ["extract --pairs", "train shared -o own.model", "eval shared --method joint"] {
        let [_, summary] = folder.run(&format!("{command} labels.tsv --kb kyoto.tsugi --no-backoff"));
        assert!(summary.contains("kyoto.tsugi: 3 predicates have no frame"), "{summary}");
    }
    let explained = folder.json("extract --pairs labels.tsv --kb kyoto.tsugi --explain");
    assert_eq!(explained[0]["explanation"]["frames"][0][0]["id"], "買う/かう:動7");
}

#[test]
fn a_trained_model_follows_its_labels_and_is_the_same_on_any_threads() {
    let folder =
        Folder::with(&[("labels.tsv", &labels("w-w")), ("list.tsv", "時計を買う\t捨てる\n時計を買う\t日が暮れる\n")]);
    folder.run("train shared labels.tsv -o one.model --threads 1");
    folder.run("train shared labels.tsv -o two.model --threads 2");
    assert!(folder.read("one.model") == folder.read("two.model"));
    for method in ["network", "joint", "combined"] {
        let found = folder.json(&format!("extract --pairs list.tsv --model one.model --method {method}"));
        assert_eq!([&found[0]["shared"], &found[1]["shared"]], ["w-w", ""], "{method}");
    }
    let evaluation = folder.json("eval shared labels.tsv --model one.model --json").remove(0);
    assert_eq!([&evaluation["methods"][0]["f1"], &evaluation["methods"][1]["f1"]], [0.0, 1.0]);
    assert!(evaluation["calibration_error"].as_f64().unwrap() < 0.3, "{evaluation}");
}

#[test]
fn a_workspace_gives_labelled_pairs_their_support() {
    let folder =
        Folder::with(&[("corpus.txt", &corpus()), ("labels.csv", "first,second,shared\n魚を釣る,焼く,g-g w-w\n")]);
    folder.run("ingest corpus.txt --work work");
    let evaluation = folder.json("eval shared labels.csv --held-out --work work --json");
    assert_eq!(evaluation[0]["coverage"]["supported"], 1);
}

#[test]
fn eval_prints_table_7_and_the_ablation() {
    let folder = Folder::with(&[("labels.tsv", &labels("g-g w-w n-n'"))]);
    let evaluation = folder.json("eval shared labels.tsv --json").remove(0);
    let methods = evaluation["methods"].as_array().unwrap();
    let names = Vec::from_iter(methods.iter().map(|row| &row["name"]));
    assert_eq!(names, ["g-g", "similarity", "joint", "combined", "network"]);
    assert_eq!([&methods[0]["precision"], &methods[0]["recall"]], [0.5, 0.5]);
    for row in &methods[2..] {
        assert!(row["interval"][0].as_f64() > methods[0]["f1"].as_f64(), "{row}");
        assert_eq!(row["links"].as_array().unwrap().len(), 16);
    }
    assert_eq!(evaluation["ablations"].as_array().unwrap().len(), 7);
}

#[test]
fn a_bad_label_is_reported_with_its_line() {
    let folder = Folder::with(&[("labels.csv", "first,second,shared\n買う,読む,g-g\n買う,売る,g-x\n")]);
    let [_, error] = folder.ending(2, "train shared labels.csv -o own.model");
    assert!(error.contains("labels.csv:3") && error.contains("g-x"), "{error}");
    assert!(!folder.0.path().join("own.model").exists());
}

#[test]
fn the_tags_of_a_treebank_teach_the_network_and_are_not_scored() {
    let sentence = |n: usize| {
        let tag = |case| format!(r#"<rel type="{case}" target="本" sid="d{n}-1" id="0"/>"#);
        let lines = [
            &format!("# S-ID:d{n}-1\n* 1D\n+ 1D"),
            "本 ほん 本 名詞 6 普通名詞 1 * 0 * 0 NIL\nを を を 助詞 9 格助詞 1 * 0 * 0 NIL",
            &format!("* 2D\n+ 2D {}\n借りて かりて 借りる 動詞 2 * 0 母音動詞 1 タ系連用テ形 14 NIL", tag("ヲ")),
            &format!("* -1D\n+ -1D {}\n読む よむ 読む 動詞 2 * 0 子音動詞マ行 9 基本形 2 NIL\nEOS\n", tag("デ")),
        ];
        lines.join("\n")
    };
    let treebank: String = (0..300).map(sentence).collect();
    let list = "本を借りる\t読む\t本を借りて読む\n";
    let folder = Folder::with(&[("labels.tsv", &labels("w-w")), ("tagged.knp", &treebank), ("list.tsv", list)]);
    let [_, summary] = folder.run("train shared labels.tsv tagged.knp -o own.model");
    assert!(summary.contains("40 pairs"), "{summary}");
    assert_eq!(folder.json("extract --pairs list.tsv --model own.model")[0]["shared"], "w-d");
}

#[test]
fn a_prior_learns_the_order_of_its_list_for_other_nouns_too() {
    let backwards = ["本", "服", "皿", "靴", "机"].map(|noun| format!("{noun}を捨てる\t{noun}を買う\n")).concat();
    let asked = "傘を捨てる\t傘を買う\n傘を買う\t傘を捨てる\n";
    let folder = Folder::with(&[("list.tsv", &backwards), ("asked.tsv", asked)]);
    folder.run("train prior list.tsv -o prior.model");
    let priors = |options: &str| -> Vec<f64> {
        let scores = folder.json(&format!("score --pairs asked.tsv --explain{options}"));
        scores.iter().map(|score| score["evidence"]["prior"].as_f64().unwrap()).collect()
    };
    let own = priors(" --model prior.model");
    assert!(own[0] > 0.0 && own[1] < 0.0, "{own:?}");
    assert_ne!(own, priors(""));
}

#[test]
fn a_dictionary_form_keeps_its_words_and_borrows_nothing_from_a_class() {
    let found = answers("それが答えだ\t喜ぶ\n財布を落とした\t困りました\nパンを買う\t食べる\n", "");
    let field = |name: &str| Vec::from_iter(found.iter().map(|entry| entry[name].clone()));
    assert_eq!(field("first"), ["それが答えだ", "財布を落とす", "パンを買う"]);
    assert_eq!(field("second"), ["喜ぶ", "困る", "食べる"]);
    assert_eq!((&found[2]["participants"][1]["nouns"], &found[2]["classes"]), (&json!(["パン"]), &json!([])));
}
