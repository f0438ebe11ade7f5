from tests.released.interface import list_commands
from tests.released.recording import read_commands

# Two commands are interactive, and the others need the `full` extra. Each has tests of its own.
UNRECORDED_COMMANDS = {
    "review",
    "serve",
    "import language-models",
    "annotate",
    "train-annotator",
    "evaluate annotator",
}


def test_recording_covers_every_command():
    recorded_names = set()
    for arguments in read_commands():
        if arguments[0] == "--use":
            arguments = arguments[2:]
        recorded_names |= {arguments[0], " ".join(arguments[:2])}
    assert set(list_commands()) - recorded_names == UNRECORDED_COMMANDS
