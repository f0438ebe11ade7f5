"""Writes small thesauri in Lin's format."""

ENTRIES = {
    "V": {
        "kill": {"murder": 0.4, "slay": 0.3, "arrest": 0.12, '"give up"': 0.05},
        "murder": {"slay": 0.45, "kill": 0.4, "assassinate": 0.35},
        "slay": {"murder": 0.45, "kill": 0.3},
        "give": {"donate": 0.3, "grant": 0.25},
        "grant": {"give": 0.25, "donate": 0.2},
        "detain": {"arrest": 0.5, "kill": 0.1},
    },
    "N": {
        "wolf": {"CAT": 0.2, "fox": 0.19},
        "CAT": {"wolf": 0.2, "null": 0.01},
        "cop": {"soldier": 0.22, "hunter": 0.1},
        "soldier": {"cop": 0.22, "king": 0.05},
        "murder": {"slaying": 0.5, "arrest": 0.2},
        "null": {"Nan": 0.1},
    },
    "A": {"quickly": {"rapidly": 0.3}, "deadly": {"fatal": 0.3}},
}


def write_thesaurus(root, entries=ENTRIES):
    root.mkdir(parents=True, exist_ok=True)
    for pos, words in entries.items():
        lines = []
        for word, neighbors in words.items():
            lines += [f"({word} (desc 1.2e+06) (sims"]
            lines += [f"{neighbor}\t{similarity}" for neighbor, similarity in neighbors.items()]
            lines += ["))"]
        (root / f"sim{pos}.lsp").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return root
