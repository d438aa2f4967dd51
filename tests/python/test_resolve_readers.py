"""The tags that `tsugi resolve` writes read back in rhoknp."""

import html
import os
import subprocess

import pytest
import rhoknp

AWKWARD = ["<", ">", '"', "\\", "'", "&", 'a"b', "<a>", '"/>', "A\\B", "Ａ<Ｂ>商事"]


def resolve(text: str, source: str) -> rhoknp.Document:
    command = [os.environ["TSUGI"], "resolve", "-", "--from", source, "--to", "knp"]
    output = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout.decode()
    document = rhoknp.Document.from_knp(output)
    assert sum(len(phrase.rel_tags) for phrase in document.base_phrases) == output.count("<rel ")
    return document


def test_rhoknp_links_arguments_and_mentions() -> None:
    document = resolve("一郎は新聞を読んで、捨てた。しかし妹はそれを読みたかった。", "lines")
    phrases = {phrase.text: phrase for phrase in document.base_phrases}
    assert phrases["それを"].get_coreferents() == [phrases["新聞を"]]
    assert "一郎" in str(phrases["捨てた。"].pas.get_arguments("ガ")[0])


@pytest.mark.parametrize("word", AWKWARD)
def test_any_text_survives(word: str) -> None:
    text = f"{word}を買った。{word}は高いが、それを使った。"
    assert resolve(text, "lines").text == text


@pytest.mark.parametrize("word", AWKWARD)
def test_any_word_can_be_a_target(word: str) -> None:
    lines = [
        "# S-ID:a-1",
        "* 1D",
        "+ 1D",
        f"{word} {word} {word} 名詞 6 普通名詞 1 * 0 * 0 NIL",
        "を を を 助詞 9 格助詞 1 * 0 * 0 NIL",
        "* -1D",
        "+ -1D",
        "買う かう 買う 動詞 2 * 0 子音動詞ワ行 12 基本形 2 NIL",
        "EOS\n",
    ]
    noun, verb = resolve("\n".join(lines), "knp").base_phrases
    [tag] = [tag for tag in verb.rel_tags if tag.type == "ヲ"]
    assert (html.unescape(tag.target), tag.base_phrase_index) == (word, noun.index)
