//! Pair lists.

use tsugi_core::Relation;
use tsugi_input::{MAX_SUPPORT, notes};

use super::*;

fn only(name: &str, text: &str) -> ListedPair {
    let mut pairs = listed(&file(name, text)).unwrap();
    assert_eq!(pairs.len(), 1, "{text}");
    pairs.remove(0)
}

fn content(pair: &ListedPair) -> (&str, &str, Vec<&str>) {
    (&pair.first, &pair.second, pair.support.iter().map(String::as_str).collect())
}

#[test]
fn every_field_is_read() {
    let json = r#"{"id":"p1","first":"飲む","second":"寝る","support":["あ。","い。"],"shared":"g-g w-d'","count":1200,"relation":"cause"}"#;
    let expected = ListedPair {
        id: "p1".into(),
        first: "飲む".into(),
        second: "寝る".into(),
        support: vec!["あ。".into(), "い。".into()],
        shared: Some("g-g w-d'".into()),
        count: Some(1200),
        relation: Some(Relation::Cause),
        line: 2,
    };
    assert_eq!(only("a.jsonl", &format!("\n{json}")), expected);
    let csv = "Relation,count,shared,id,first,second,support\nCause,\"1,200\",Ｇ-ｇ w-d',p1,飲む,寝る,あ。,い。";
    assert_eq!(only("a.csv", csv), expected);
}

#[test]
fn tables_as_people_save_them() {
    let tables = [
        "飲む,寝る,飲んで寝た。",
        "飲む;寝る;飲んで寝た。;;",
        ",飲む,寝る,飲んで寝た。,12",
        "sep=;\r\n飲む;寝る;飲んで寝た。\r\n",
        "first,second\n飲む,寝る,飲んで寝た。",
        "一覧, 第2版\n\n SECOND ; First ;Support 1\n;;\n 寝る ; \"飲む\" ;飲んで寝た。\n",
        ",note,first,second,support,score\n0,要確認,飲む,寝る,\"[\"\"飲んで寝た。\"\"]\",高い",
        "\u{feff}first\tsecond\texample\n\u{feff}first\tsecond\texample\n飲む\t寝る\t飲んで寝た。",
    ];
    for table in tables {
        for name in ["a.csv", "A.TSV", "a.txt"] {
            assert_eq!(content(&only(name, table)), ("飲む", "寝る", vec!["飲んで寝た。"]), "{table}");
        }
    }
}

#[test]
fn what_is_left_out_is_noted() {
    let source = file("a.csv", "作成,今日\nfirst,second,備考\n飲む,寝る,要確認");
    assert_eq!(content(&listed(&source).unwrap()[0]), ("飲む", "寝る", vec![]));
    let notes = notes(&[source]).join("\n");
    assert!(notes.contains("\"備考\"") && notes.contains("above the header"), "{notes}");
}

#[test]
fn ids_keep_their_json_and_default_to_the_line() {
    for id in ["7", "\"7\"", "1.50", "123456789012345678901234567890", "[1,\"a\"]"] {
        let pair = only("stdin", &format!(r#"{{"id": {id}, "first":"飲む","second":"寝る"}}"#));
        assert_eq!(serde_json::to_string(&pair.id).unwrap(), id);
    }
    assert_eq!(only("a.csv", "id,first,second\n007,飲む,寝る").id.json(), "\"007\"");
    assert_eq!(only("a.csv", "id,first,second\n\n,飲む,寝る").id.json(), "3");
}

#[test]
fn no_label_differs_from_no_link() {
    assert_eq!(only("a.csv", "飲む,寝る").shared, None);
    for row in ["飲む,寝る", "飲む,寝る,", "飲む,寝る,φ"] {
        assert_eq!(only("a.csv", &format!("first,second,shared\n{row}")).shared.as_deref(), Some(""));
    }
}

#[test]
fn counts_are_whole_numbers_or_refused() {
    let list = |count: &str| format!("first;second;count\n飲む;寝る;{count}");
    for count in ["1200", "１２００", "1,200", "1 200", "1200.0", "1.2E+03"] {
        assert_eq!(only("a.csv", &list(count)).count, Some(1200));
    }
    assert_eq!(only("a.csv", &list("NA")).count, None);
    for count in ["1.200", "1.000", "1,2", "-1", "多い", "99999999999999999999"] {
        assert_fails(listed(&file("a.csv", list(count))), &["a.csv:2:", "count", count]);
    }
}

#[test]
fn a_quote_in_tsv_may_be_text() {
    let pairs = listed(&file("a.tsv", "言う\t驚く\t\"雨\"と言った。\n言う\t黙る\t\"雨\n\"聞く\"\t頷く\n")).unwrap();
    let expected =
        [("言う", "驚く", vec!["\"雨\"と言った。"]), ("言う", "黙る", vec!["\"雨"]), ("聞く", "頷く", vec![])];
    assert!(pairs.iter().map(content).eq(expected));
}

#[test]
fn workbooks_and_parquet() {
    for (name, ids) in [("list.xlsx", ["7", "\"p2\""]), ("list.parquet", ["7", "8"])] {
        let pairs = listed(&Source::open(format!("tests/data/{name}"), &Options::default()).unwrap()).unwrap();
        assert!(pairs.iter().map(|pair| (pair.id.json(), pair.count)).eq(ids.into_iter().zip([Some(12), None])));
        assert_eq!((&*pairs[0].first, &*pairs[0].support[0]), ("薬を飲む", "薬を飲んだら眠くなった。"));
    }
}

#[test]
fn ambiguous_lists_name_the_cause() {
    for list in ["event1,event2\n飲む,寝る", "前件,後件\n飲む,寝る", "p1,飲む,寝る"] {
        assert_fails(listed(&Source::from_bytes("a.csv", list, &skipping())), &["a.csv:1:", "header"]);
    }
    assert_fails(listed(&file("a.csv", "first,second,First\n")), &["twice"]);
    assert_fails(listed(&file("a.csv", "飲む,寝る\n\"飲む,寝る\n飲む,寝る")), &["a.csv:2:", "quote"]);
    assert_fails(listed(&file("a.tsv", "飲む\t寝る\n飲む")), &["a.tsv:2:", "no second"]);
    assert_fails(listed(&file("a.jsonl", r#"{"e1":"飲む"}"#)), &["a.jsonl:1:", "no first", "\"e1\""]);
}

#[test]
fn support_has_a_limit() {
    let row = |sentences| format!("飲む,寝る{}", ",あ".repeat(sentences));
    assert_eq!(only("a.csv", &row(MAX_SUPPORT)).support.len(), MAX_SUPPORT);
    assert_fails(listed(&file("a.csv", row(MAX_SUPPORT + 1))), &["a.csv:1:", "limit of 100000"]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn quoted_tables_and_json_lines_read_back(
        rows in prop::collection::vec(prop::collection::vec("雨[\",;\t\n \\\\がa]{0,6}る", 2..5), 0..5),
        delimiter in "[,;\t]",
    ) {
        prop_assume!(delimiter != "\t" || rows.iter().flatten().all(|cell| !cell.contains('\n') || !cell.contains('\t')));
        let quoted = |cell: &String| format!("\"{}\"", cell.replace('"', "\"\""));
        let table: String = rows.iter().map(|row| row.iter().map(quoted).collect::<Vec<_>>().join(&delimiter) + "\r\n").collect();
        let json = |row: &Vec<String>| serde_json::json!({ "first": row[0], "second": row[1], "support": row[2..] });
        let json: String = rows.iter().map(|row| format!("{}\n", json(row))).collect();
        for source in [file("a.csv", format!("first{delimiter}second\n{table}")), file("a.jsonl", json)] {
            let read = listed(&source).unwrap().into_iter().map(|pair| [vec![pair.first, pair.second], pair.support].concat());
            prop_assert_eq!(&read.collect::<Vec<_>>(), &rows);
        }
    }
}

#[test]
fn two_stray_quotes_swallow_no_rows() {
    assert_fails(
        listed(&file("a.tsv", "飲む\t寝る\t\"飲んで寝た。\n走る\t転ぶ\n測る\t切る\t長さは5\"\n")),
        &["a.tsv:1:", "stray"],
    );
}
