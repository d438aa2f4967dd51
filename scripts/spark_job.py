#!/usr/bin/env python3
"""Builds a knowledge base, or extracts a pair list, on a Spark cluster. The result is what one machine would write.

    spark-submit scripts/spark_job.py build hdfs:///crawl -o crawl.tsugi --partitions 4000 --skip-bad
    spark-submit scripts/spark_job.py extract --pairs hdfs:///pairs.tsv.zst -o pairs.jsonl.zst

The `tsugi` binary does all the work, as `tsugi step`. Spark ships it, schedules and retries it, and brings together the
blocks of records that belong to one partition. Options that are not listed here go to the binary.
"""

import argparse
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pyspark import RDD, SparkConf, SparkContext, SparkFiles, StorageLevel

# The lengths of a stream's name and of a block, and the block's partition. Spark cannot ship a compiled Struct.
HEADER = "<III"

# A stream, a partition, and the block with its header.
Block = tuple[str, int, bytes]


@dataclass(frozen=True)
class Program:
    """The binary with its options. Its files are Spark files, so it runs alike on the driver and the executors."""

    binary: str
    options: list[str]
    files: list[tuple[str, str]]

    def call(self, arguments: list[str], folder: Path, **streams: Any) -> subprocess.CompletedProcess[bytes]:
        files = [word for option, name in self.files for word in (option, shipped(name))]
        command = [shipped(self.binary), "step", *self.options, *files, *arguments]
        return subprocess.run(command, cwd=folder, env={**os.environ, "TSUGI_KB": ""}, check=False, **streams)

    def run(self, arguments: list[str], inputs: dict[str, Iterable[bytes]]) -> Iterator[Block]:
        """Runs a task on files of these names and contents, and yields its blocks only if all went well."""
        with tempfile.TemporaryDirectory(dir=SparkFiles.getRootDirectory()) as scratch:
            folder = Path(scratch)
            for name, chunks in inputs.items():
                write(folder / name, chunks)
            with tempfile.TemporaryFile(dir=folder) as out:
                done = self.call(arguments, folder, stdout=out, stderr=subprocess.PIPE)
                messages = done.stderr.decode(errors="replace")
                if done.returncode:
                    raise RuntimeError(f"tsugi step {arguments[0]} ended with status {done.returncode}: {messages}")
                sys.stderr.write(messages)
                out.seek(0)
                while header := out.read(struct.calcsize(HEADER)):
                    name_length, block_length, partition = struct.unpack(HEADER, header)
                    body = out.read(name_length + block_length)
                    yield body[:name_length].decode(), partition, header + body


def shipped(name: str) -> str:
    return os.path.abspath(SparkFiles.get(name))


def write(path: Path, chunks: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(chunks)


class Driver:
    """The streams of a job, each as the outputs of the steps that add to it."""

    def __init__(self, spark: SparkContext, program: Program, partitions: int, folder: Path) -> None:
        self.spark, self.program, self.partitions, self.folder = spark, program, partitions, folder
        self.streams: dict[str, list[RDD[Block]]] = defaultdict(list)

    def call(self, arguments: list[str], **streams: Any) -> bytes:
        done = self.program.call(arguments, self.folder, **streams)
        if done.returncode:
            sys.exit(done.returncode)
        return done.stdout

    def keep(self, name: str, blocks: "RDD[Block]", outputs: list[str]) -> None:
        blocks = blocks.setName(name).persist(StorageLevel.DISK_ONLY)
        self.spark.setJobDescription(name)
        blocks.count()
        for stream in outputs:
            self.streams[stream].append(blocks)

    def stream(self, name: str) -> "RDD[tuple[int, bytes]]":
        outputs = self.spark.union(self.streams[name] or [self.spark.emptyRDD()])
        return outputs.filter(lambda block: block[0] == name).map(lambda block: (block[1], block[2]))

    def gather(self, names: list[str]) -> str:
        """Streams blocks into a file on the driver."""
        blocks = (block for name in names for _, block in self.stream(name).toLocalIterator(prefetchPartitions=True))
        write(self.folder / "blocks", blocks)
        return "blocks"

    def read(self, command: str, paths: list[str], outputs: list[str]) -> None:
        program = self.program

        def cut(file: tuple[str, bytes]) -> Iterator[Block]:
            name = file[0].rsplit("/", 1)[-1]
            return program.run([command, f"./{name}"], {name: [file[1]]})

        files = [self.spark.binaryFiles(path, self.partitions) for path in paths]
        self.keep(command, self.spark.union(files).flatMap(cut), outputs)

    def reduce(self, step: dict[str, Any], arguments: Callable[[], list[str]]) -> None:
        """Runs a step on the executors, each task on a file of its partition's blocks."""
        program = self.program

        def task(blocks: Iterable[tuple[int, bytes]]) -> Iterator[Block]:
            return program.run(arguments(), {"blocks": (block for _, block in blocks)})

        shuffled = self.stream(step["input"]).partitionBy(self.partitions, int)
        self.keep(step["name"], shuffled.mapPartitions(task), step["outputs"])

    def mine(self, step: dict[str, Any]) -> None:
        """Runs a step of a build, with what it loads of its side streams as a Spark file."""
        name = step["name"]
        with (self.folder / f"{name}.side").open("wb") as side:
            if step["sides"]:
                self.call(["sides", name, self.gather(step["sides"])], stdout=side)
        self.spark.addFile(side.name)
        self.reduce(step, lambda: ["reduce", name, "blocks", shipped(f"{name}.side")])

    def release(self, needed: set[str]) -> None:
        """Frees the executors' disks of outputs that hold no stream that is still needed."""
        kept = {blocks.id() for name in needed for blocks in self.streams[name]}
        for name in set(self.streams) - needed:
            for blocks in self.streams.pop(name):
                if blocks.id() not in kept:
                    blocks.unpersist()

    def build(self, plan: dict[str, Any], inputs: list[str], output: str) -> None:
        self.read("read", inputs, plan["read"])
        steps = [*plan["mining"], plan["shared"]]
        for number, step in enumerate(plan["mining"]):
            self.mine(step)
            later = [name for rest in steps[number + 1 :] for name in [rest["input"], *rest["sides"]]]
            self.release({*later, *plan["frames"], *plan["seal"]})
        self.call(["frames", self.gather(plan["frames"]), "frames.tsugi"])
        self.spark.addFile(str(self.folder / "frames.tsugi"))
        self.program = replace(self.program, files=[*self.program.files, ("--kb", "frames.tsugi")])
        self.mine(plan["shared"])
        self.call(["seal", self.gather(plan["seal"]), output])

    def extract(self, plan: dict[str, Any], pairs: str, output: str) -> None:
        self.read("read-pairs", [pairs], [plan["pairs"]["input"]])
        self.reduce(plan["pairs"], lambda: [plan["pairs"]["name"], "blocks", output])
        self.call(["write-pairs", self.gather(plan["pairs"]["outputs"]), output])


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    common = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    common.add_argument("-o", "--output", required=True, metavar="FILE", help="the file to write, on the driver")
    common.add_argument("--tsugi", default=shutil.which("tsugi"), metavar="FILE", help="the binary to ship")
    common.add_argument("--partitions", type=int, metavar="N", help="tasks of each step (default: 4 for each core)")
    common.add_argument("--memory", default="512M", metavar="SIZE", help="the budget of each task (default: 512M)")
    for option in ("--model", "--dictionary"):
        common.add_argument(option, action="append", default=[], metavar="FILE", help="as for tsugi; it is shipped")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    build = commands.add_parser("build", parents=[common], allow_abbrev=False, help="a corpus to a knowledge base")
    build.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders or globs that Spark can read")
    extract = commands.add_parser("extract", parents=[common], allow_abbrev=False, help="a pair list to entries")
    extract.add_argument("--pairs", required=True, metavar="LIST", help="one file that Spark can read")
    extract.add_argument("--kb", action="append", default=[], metavar="FILE", help="as for tsugi; it is shipped")
    build.set_defaults(kb=[])
    args, rest = parser.parse_known_args()
    if not args.tsugi:
        parser.error("tsugi is not on the PATH: give --tsugi")
    return args, rest


def main() -> None:
    args, options = parse_arguments()
    output = os.path.abspath(args.output)
    inputs = args.inputs if args.command == "build" else [args.pairs]
    conf = SparkConf().setIfMissing("spark.app.name", f"tsugi {args.command}")
    conf.set("spark.hadoop.mapreduce.input.fileinputformat.input.dir.recursive", "true")
    with (
        tempfile.TemporaryDirectory(prefix=".tsugi-spark-", dir=os.path.dirname(output)) as scratch,
        SparkContext(conf=conf) as spark,
    ):

        def ship(path: str, name: str) -> str:
            """Spark knows a file by its base name, so each gets one of its own."""
            spark.addFile(shutil.copy(path, os.path.join(scratch, name)))
            return name

        given = [(option, path) for option in ("model", "dictionary", "kb") for path in getattr(args, option)]
        files = [(f"--{option}", ship(path, f"{n}-{Path(path).name}")) for n, (option, path) in enumerate(given)]
        partitions = args.partitions or 4 * spark.defaultParallelism
        options += ["--partitions", str(partitions), "--memory", args.memory]
        driver = Driver(spark, Program(ship(args.tsugi, "tsugi"), options, files), partitions, Path(scratch))
        local = [os.path.abspath(path) for path in [*inputs, *(path for _, path in given)]]
        plan = json.loads(driver.call(["plan", output, *local], stdout=subprocess.PIPE))
        if args.command == "build":
            driver.build(plan, inputs, output)
        else:
            driver.extract(plan, args.pairs, output)


if __name__ == "__main__":
    main()
