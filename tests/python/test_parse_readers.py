"""The output of `tsugi parse` reads back in rhoknp and conllu."""

import json
import os
import subprocess

import conllu
import pytest
import rhoknp

LINES = [
    "封筒に切手を貼ってポストに入れた。",
    "# 見出しを書く",
    "# S-ID:1",
    "* 1D",
    "+ 卵を割る",
    "@ 彼に送る",
    "EOS",
    "薬を 飲んで   すぐ\t寝た　よ。",
    'He said "a<b>c;" \\t \\ \\␣ _ = と書いた。',
    "ﾊﾞｽがか\u3099けを゛下る…👨\u200d👩\u200d👧と𠮷田さん",
    "雨だ．本当！？「帰ろう。早く。」",
]


def parse(text: str, output: str) -> str:
    command = [os.environ["TSUGI"], "parse", "-", "--from", "lines", "--to", output]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout.decode()


def sentences(text: str) -> list[str]:
    return [json.loads(line)["text"] for line in parse(text, "json").split("\n") if line]


@pytest.mark.parametrize("line", LINES)
def test_rhoknp_reads_the_knp_output(line: str) -> None:
    document = rhoknp.Document.from_knp(parse(line, "knp"))
    assert [sentence.text for sentence in document.sentences] == sentences(line)
    assert document.text == line
    assert all(sentence.phrases[-1].parent is None for sentence in document.sentences)


@pytest.mark.parametrize("line", LINES)
def test_conllu_reads_the_conllu_output(line: str) -> None:
    trees = conllu.parse(parse(line, "conllu"))
    assert [tree.metadata["text"] for tree in trees] == sentences(line)
    assert "".join(token["form"] for tree in trees for token in tree) == "".join(line.split())
    for tree in trees:
        assert [token["deprel"] for token in tree if token["head"] == 0] == ["root"]
        assert tree.to_tree().serialize().count("\n") == tree.serialize().count("\n")


def test_both_see_the_same_dependencies() -> None:
    stamp = rhoknp.Sentence.from_knp(parse(LINES[0], "knp")).phrases[1]
    assert stamp.parent is not None
    assert (stamp.text, stamp.parent.text) == ("切手を", "貼って")
    [tree] = conllu.parse(parse(LINES[0], "conllu"))
    [token] = tree.filter(form="切手")
    assert (token["deprel"], tree[token["head"] - 1]["lemma"]) == ("obj", "貼る")
