"""Records what every command outputs on a real database, to show that a refactoring changes none.

    python -m tests.released.recording record DATABASE DIRECTORY    # before, and again after
    python -m tests.released.recording compare DIRECTORY DIRECTORY

DATABASE is a database as `quickstart` leaves it. It is copied, never changed. The recordings hold
third-party text, so they are not committed.
"""

import argparse
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import rdflib

import resource_db

COMMANDS_PATH = Path(__file__).with_name("commands.txt")
INPUT_FILES = {
    "pairs.csv": "verb,noun,role\neat,pizza,patient\narrest,cop,agent\ncut,knife,instrument\n",
    "words.txt": "defame.v\nsaute.v\nsmartphone.n\n",
    "similar.csv": "word1,word2\ncat.n,dog.n\nkill.v,murder.v\n",
    "triples.csv": "verb,role,noun,count\npour,A0,cook,3\npour,A1,milk,5\n",
    "sheet.csv": "frame,word,verdict\nApply_heat,reheat.v,accept\nApply_heat,freeze.v,reject\n",
    "dictionary.csv": "word,english,pos\nsnijden,cut,v\ndoden,kill,v\nmoord,murder,n\n",
    "units.csv": "frame,word\nKilling,vermoorden.v\nCutting,snijden.v\nGiving,schenken.v\n",
    "ratings.csv": "verb,noun,role,rating\n"
    + "".join(
        f"{verb},{noun},{role},{1 + (len(verb) * len(noun) + len(role)) % 6}\n"
        for verb in ("eat", "arrest", "cure", "teach", "write", "hire")
        for noun in ("doctor", "pizza", "thief", "letter")
        for role in ("agent", "patient")
    ),
    "sentences.conllu": "1\tCooks\tcook\tNOUN\t_\t_\t2\tnsubj\t_\t_\n"
    "2\tpour\tpour\tVERB\t_\t_\t0\troot\t_\t_\n3\tmilk\tmilk\tNOUN\t_\t_\t2\tobj\t_\t_\n",
}
# Times, in ISO's form and in Berkeley's, and the ids that are derived from a time.
VOLATILE_PATTERN = re.compile(
    rb"20[2-9]\d-\d\d-\d\dT[\d:.]+Z?|\d\d/\d\d/20[2-9]\d [\d:]+ UTC \w+"
    rb"|\b[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b"
)


def read_commands():
    """Return the argument list of each line of `commands.txt`."""
    lines = COMMANDS_PATH.read_text("utf-8").splitlines()
    return [shlex.split(line) for line in lines if line and not line.startswith("#")]


def mask_volatile(content, working_directory):
    content = content.replace(os.fsencode(working_directory), b".")
    return VOLATILE_PATTERN.sub(b"<volatile>", content)


def compute_file_digest(path, working_directory):
    if path.suffix == ".ttl":
        # The order of statements carries no meaning in Turtle.
        triples = rdflib.Graph().parse(path).serialize(format="nt", encoding="utf-8")
        content = b"\n".join(sorted(triples.splitlines()))
    else:
        content = path.read_bytes()
    return hashlib.sha256(mask_volatile(content, working_directory)).hexdigest()


def record_outputs(database_path, output_directory):
    """Save each command's exit status and standard output, and the digest of each exported file."""
    output_directory.mkdir(parents=True)
    nltk_corpora = resource_db.fetch("nltk_data") / "corpora"
    environment = os.environ | {"FRAMELEX_DB": "framelex.db", "FRAMELEX_CURATOR": "first"}
    with tempfile.TemporaryDirectory() as temporary_directory:
        working_directory = Path(temporary_directory).resolve()
        shutil.copy(database_path, working_directory / "framelex.db")
        (working_directory / "corpora").symlink_to(nltk_corpora)
        (working_directory / "out").mkdir()
        for name, content in INPUT_FILES.items():
            (working_directory / name).write_text(content, "utf-8")
        for index, arguments in enumerate(read_commands()):
            start_time = time.perf_counter()
            process = subprocess.run(
                [sys.executable, "-m", "resource_db.cli", *arguments],
                cwd=working_directory,
                env=environment,
                input=b"a long enough password\n",
                capture_output=True,
            )
            seconds = time.perf_counter() - start_time
            command_line = shlex.join(arguments)
            print(f"{seconds:6.2f} s, exit {process.returncode}: {command_line}", flush=True)
            if process.returncode:
                print(process.stderr.decode()[-500:], flush=True)
            header = f"{command_line}\nexit {process.returncode}\n".encode()
            output = mask_volatile(process.stdout, working_directory)
            (output_directory / f"{index:03}.txt").write_bytes(header + output)
        digests = [
            f"{compute_file_digest(path, working_directory)} {path.relative_to(working_directory)}"
            for path in sorted((working_directory / "out").rglob("*"))
            if path.is_file()
        ]
        (output_directory / "files.txt").write_text("\n".join(digests) + "\n", "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["record", "compare"])
    parser.add_argument("paths", type=Path, nargs=2)
    options = parser.parse_args()
    if options.action == "record":
        record_outputs(*options.paths)
    else:
        sys.exit(subprocess.run(["diff", "--recursive", "--unified", *options.paths]).returncode)


if __name__ == "__main__":
    main()
