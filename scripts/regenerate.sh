#!/usr/bin/env bash
# Makes the models and the starter of kb/ from public data. docs/training.md describes the data and the steps.
set -euo pipefail

STEPS=(parser prior thesaurus filter frames shared starter resolver)

usage() {
    cat >&2 <<USAGE
usage: $0 DATA [--licensed-only] [--from STEP] [--until STEP] [--parts DIR] [--into DIR]

  DATA             the folder with text/, annotated/, pairs/, lexicon/ and tasks/
  --licensed-only  leave out KWDLC, the pairs derived from it, and the Winograd problems
  --from, --until  the first and last of: ${STEPS[*]}
  --parts DIR      where the unpacked results and the workspace are kept [target/parts]
  --into DIR       where the packed results go [kb]

JUMAN names the sources of the lexicon [/usr/share/mecab/dic/juman, from Debian's mecab-jumandic-utf8].
TSUGI names a binary that was built with --no-default-features; without it, one is built.
USAGE
    exit 2
}

root=$(cd "$(dirname "$0")/.." && pwd)
data='' licensed=false from=parser until=resolver parts=$root/target/parts into=$root/kb
while (($#)); do
    case $1 in
    --licensed-only) licensed=true ;;
    --from) from=${2:?} && shift ;;
    --until) until=${2:?} && shift ;;
    --parts) parts=${2:?} && shift ;;
    --into) into=${2:?} && shift ;;
    -*) usage ;;
    *) data=$1 ;;
    esac
    shift
done
[[ -d $data && " ${STEPS[*]} " == *" $from "* && " ${STEPS[*]} " == *" $until "* ]] || usage

if [[ -z ${TSUGI:-} ]]; then
    cargo build --release --locked --manifest-path "$root/Cargo.toml" -p tsugi --no-default-features \
        --target-dir "$root/target/bare"
    TSUGI=$root/target/bare/release/tsugi
fi
mkdir -p "$parts" "$into"
export TSUGI_PARTS=$parts
unset TSUGI_KB

modern=("$data"/text/{chat,recipes,web-idioms,wikipedia-general,wikipedia-kyoto}.txt.zst)
dated=("$data"/text/aozora-{2,6}.txt.zst)
treebanks=("$data"/annotated/{kwdlc,wac}-train.knp.zst)
pairs=$data/pairs/train.jsonl
pronouns=(--pronouns "$data/tasks/winograd-train.txt")
if $licensed; then
    treebanks=("$data/annotated/wac-train.knp.zst")
    pronouns=()
    grep '"id": "wiki' "$pairs" >"$parts/licensed-pairs.jsonl"
    pairs=$parts/licensed-pairs.jsonl
fi

parser() {
    rm -rf "$parts/work"
    "$TSUGI" train parser "${treebanks[@]}" --lexicon "${JUMAN:-/usr/share/mecab/dic/juman}" \
        "${modern[@]/#/--text=}" "${dated[@]/#/--dated-text=}" -o "$parts/parser.model"
    pack parser.model
}

prior() {
    "$TSUGI" train prior "$root/labels/everyday.jsonl" -o "$parts/prior.model"
    pack prior.model
}

thesaurus() {
    "$TSUGI" train thesaurus "${modern[@]}" "${dated[@]}" --wordnet "$data/lexicon/wn-data-jpn.tab.zst" \
        --hierarchy "$data/lexicon/data.noun.zst" -o "$parts/thesaurus.model"
    pack thesaurus.model
}

filter() {
    "$TSUGI" ingest "$data/text" --work "$parts/work"
    "$TSUGI" train filter "$root/labels/graded.tsv" --work "$parts/work" -o "$parts/filter.model"
    pack filter.model
}

frames() {
    "$TSUGI" ingest "$data/text" --work "$parts/work"
    "$TSUGI" seal --work "$parts/work" --no-examples -o "$parts/frames.tsugi"
}

shared() {
    "$TSUGI" train shared "$pairs" "$root"/labels/{everyday,mined}.jsonl "${treebanks[@]}" \
        --kb "$parts/frames.tsugi" --no-backoff --work "$parts/work" -o "$parts/shared.model"
    pack shared.model
}

starter() {
    "$TSUGI" build "$data/text" --work "$parts/work" --no-examples --no-backoff -o "$parts/starter.tsugi"
    pack starter.tsugi
}

resolver() {
    "$TSUGI" train resolver "${treebanks[@]}" "${pronouns[@]}" "${modern[@]/#/--text=}" -o "$parts/resolver.model"
    pack resolver.model
}

pack() {
    zstd -q -f -"${ZSTD_CLEVEL:-19}" -T0 "$parts/$1" -o "$into/$1.zst"
}

# A run that starts late takes the earlier steps' results from kb/.
running=false
for step in "${STEPS[@]}"; do
    [[ $step == "$from" ]] && running=true
    if $running; then
        echo "== $step" >&2
        "$step"
        [[ $step == "$until" ]] && break
    else
        for packed in "$root/kb/$step".*.zst; do
            unpacked=$parts/$(basename "$packed" .zst)
            [[ -e $unpacked || ! -e $packed ]] || zstd -q -d "$packed" -o "$unpacked"
        done
    fi
done
