"""Writes small wordnets in Princeton's format, and classes of verbs."""

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# name.pos: words, gloss, pointers.
SYNSETS = {
    "kill.v": ("kill do_in", 'cause to die; "they killed a wolf"', "~murder.v ~drown.v +killer.n"),
    "murder.v": ("murder slay assassinate", "kill on purpose", "@kill.v +murder.n"),
    "drown.v": ("drown", "kill by holding under water", "@kill.v"),
    "stop.v": ("stop kill halt", "bring a process to an end", ""),
    "give.v": ("give", "hand something to a recipient", "~donate.v +gift.n"),
    "donate.v": ("donate grant subsidize subsidise", "give to a good cause", "@give.v"),
    "arrest.v": ("arrest detain nab", "take a suspect into custody", "+arrest.n"),
    "killer.n": ("killer slayer", "one who ends a life", "+kill.v"),
    "murder.n": ("murder slaying", "the killing of a victim on purpose", "+murder.v"),
    "gift.n": ("gift grant", "something that a donor gives", "+give.v"),
    "arrest.n": ("arrest", "the taking of a suspect into custody", "+arrest.v"),
    "cain.n": ("Cain", "a killer in the Bible", "@ikiller.n"),
    "pebble.n": ("pebble", "small smooth stone", ""),
    "deadly.a": ("deadly(a) fatal", "able to kill", ""),
    "fast.r": ("quickly", "with speed", ""),
}


def write_wordnet(root, synsets=SYNSETS):
    root.mkdir(parents=True, exist_ok=True)
    offsets = {name: f"{offset:08}" for offset, name in enumerate(synsets, 1)}
    notice = "  1 WordNet 3.0 Copyright 2000 by Princeton University.  A sample."
    data, sense_index, ranks = {letter: [notice] for letter in FILES}, [], {}
    for name, (words, gloss, pointers) in synsets.items():
        letter, fields = name[-1], []
        for word in words.split():
            lemma = word.lower().partition("(")[0]
            rank = ranks[lemma, letter] = ranks.get((lemma, letter), 0) + 1
            key = f"{lemma}%{'nvar'.index(letter) + 1}:01:{rank:02}::"
            sense_index.append(f"{key} {offsets[name]} {rank} {3 // rank}")
            fields += [word, "0"]
        fields.append(f"{len(pointers.split()):03}")
        for pointer in pointers.split():
            symbol_length = 2 if pointer.startswith("@i") else 1
            fields += [
                pointer[:symbol_length],
                offsets[pointer[symbol_length:]],
                pointer[-1],
                "0000",
            ]
        head = f"{offsets[name]} 01 {letter} {len(words.split()):02x}"
        data[letter].append(f"{head} {' '.join(fields)} | {gloss}")
    for letter, name in FILES.items():
        (root / f"data.{name}").write_text("\n".join(data[letter]) + "\n", encoding="utf-8")
        (root / f"{name}.exc").write_text("slew slay\n" if letter == "v" else "", encoding="utf-8")
    (root / "index.sense").write_text("\n".join(sense_index) + "\n", encoding="utf-8")
    return root


def write_verbnet(root):
    root.mkdir(parents=True, exist_ok=True)
    (root / "murder-42.1.xml").write_text(
        '<VNCLASS ID="murder-42.1"><MEMBERS><MEMBER name="murder" wn="murder%2:01:01"/>'
        '<MEMBER name="do_in" wn="" fn_mapping="Killing"/></MEMBERS><SUBCLASSES>'
        '<VNSUBCLASS ID="murder-42.1-1"><MEMBERS><MEMBER name="slay" wn="?slay%2:01:01"/>'
        "</MEMBERS></VNSUBCLASS></SUBCLASSES></VNCLASS>",
        encoding="utf-8",
    )
    return root
