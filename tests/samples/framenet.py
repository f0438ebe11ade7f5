"""Writes small FrameNet releases from a compact notation.

A sentence is `word/TAG` tokens. `*` before a token makes it a target, `[FE.PT.GF` and `]` enclose
a filler, and `FE=DNI` is a null instantiation.
"""

from itertools import count

from lxml import etree

NAMESPACE = "http://framenet.icsi.berkeley.edu"
CREATION_ATTRIBUTES = {"cBy": "test", "cDate": "01/02/2003 04:05:06 PST Thu"}

FRAMES = {
    "Transitive_action": {"definition": "An Agent affects a Patient.", "fes": "Agent Patient"},
    "Killing": {
        "definition": "<def-root>A <fen>Killer</fen> ends the life of a <fen>Victim</fen>."
        "<ex>The fox <t>slew</t> a hen.</ex></def-root >",
        "fes": "Killer Victim Cause -Instrument -Place",
        "lus": {
            "kill.v": [
                "[Killer.NP.Ext The/AT0 hunter/NN1 ] *killed/VVD [Victim.NP.Obj two/CRD wolves/NN2"
                " ] [Instrument.PP[with].Dep with/PRP a/AT0 spear/NN1 ] ./PUN",
                "[Victim.NP.Ext The/AT0 king/NN1 of/PRF Åland/NP0 ] was/VBD *killed/VVN"
                " [Killer.PP[by].Dep by/PRP soldiers/NN2 ] ./PUN",
                "[Victim.NP.Ext A/AT0 wolf/NN1 ] was/VBD *killed/VVN ./PUN Killer=CNI",
            ],
            "murder.v": [
                "[Killer.NP.Ext Soldiers/NN2 ] have/VHB *murdered/VVN [Victim.NP.Obj him/PNP ]",
            ],
            "murder.n": [],
            "kamikaze [attack].n": [],
            "kamikaze [person].n": [],
            "do in.v": [],
            "waste.v!": ["[Killer.NP.Ext Thugs/NN2 ] *wasted/VVD [Victim.NP.Obj a/AT0 spy/NN1 ]"],
        },
    },
    "Giving": {
        "definition": "A Donor hands a Theme to a Recipient.",
        "fes": "Donor Recipient Theme",
        "lus": {
            "give.v": [
                "[Donor.NP.Ext The/AT0 teacher/NN1 ] *gave/VVD [Recipient.NP.Obj the/AT0 child/NN1"
                " ] [Theme.NP.Dep a/AT0 book/NN1 ] ./PUN",
            ],
            "donate.v": [
                "[Donor.NP.Ext A/AT0 banker/NN1 ] *donated/VVD [Theme.NP.Obj money/NN1 ] ./PUN"
                " Recipient=DNI",
            ],
            "give up.v": [],
            "gift.n": [],
        },
    },
    "Arrest": {
        "definition": "Authorities take a Suspect into custody.",
        "fes": "Authorities Suspect",
        "lus": {
            "arrest.v": [
                "[Authorities.NP.Ext Cops/NN2 ] *arrested/VVD "
                "[Suspect.NP.Obj the/AT0 thieves/NN2 ]",
            ],
            "arrest.n": [],
            "(can't) hold.v": [],
        },
    },
    "Process_stop": {"definition": "A Process ends.", "fes": "Process", "lus": {"kill.v": []}},
}
RELATIONS = [("Transitive_action", "Killing"), ("Transitive_action", "Arrest")]


def add_element(parent, tag, text=None, **attributes):
    name, values = f"{{{NAMESPACE}}}{tag}", {key: str(value) for key, value in attributes.items()}
    if parent is None:
        return etree.Element(name, values, nsmap={None: NAMESPACE})
    child = etree.SubElement(parent, name, values)
    child.text = text
    return child


def save_xml(root, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    etree.ElementTree(root).write(path, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def add_sentence(parent, notation, sentence_id, **attributes):
    """Add a sentence to `parent`. Its tag set and its annotation take the next two ids."""
    text, open_filler = "", None
    layers = {name: [] for name in ("BNC", "FE", "GF", "PT", "Target")}
    for token in notation.split():
        if token.startswith("["):
            open_filler = len(text), *token[1:].split(".")
        elif token == "]":
            for layer, name in zip(("FE", "PT", "GF"), open_filler[1:], strict=True):
                layers[layer].append({"end": len(text) - 2, "start": open_filler[0], "name": name})
        elif "/" not in token:
            fe, kind = token.split("=")
            layers["FE"].append({"itype": kind, "name": fe})
        else:
            form, tag = token.lstrip("*").rsplit("/", 1)
            span = {"end": len(text) + len(form) - 1, "start": len(text)}
            layers["BNC"].append({**span, "name": tag})
            if token.startswith("*"):
                layers["Target"].append({**span, "name": "Target"})
            text += form + " "
    sentence = add_element(parent, "sentence", sentNo=0, aPos=0, ID=sentence_id)
    add_element(sentence, "text", text.strip())
    tags = add_element(sentence, "annotationSet", status="UNANN", ID=sentence_id + 1)
    roles = add_element(
        sentence, "annotationSet", status="MANUAL", ID=sentence_id + 2, **attributes
    )
    for name, labels in layers.items():
        layer = add_element(tags if name == "BNC" else roles, "layer", rank=1, name=name)
        for label in labels:
            add_element(layer, "label", **label)


def write_release(root, frames=FRAMES, relations=RELATIONS, first_id=1):
    """Write a release of `frames` and `relations` to the directory `root`.

    An FE after `-` is peripheral, and an LU before `!` has the status Problem.
    The first sentence of each of the first two LUs that have any is also in a full text.
    """
    ids, sentence_ids = count(first_id), count(first_id + 99_999, 10)
    ids_by_name, full_text_sentences = {}, []
    for name, spec in frames.items():
        ids_by_name[name] = spec.get("id") or next(ids)
        frame = add_element(None, "frame", **CREATION_ATTRIBUTES, name=name, ID=ids_by_name[name])
        add_element(frame, "definition", spec["definition"])
        fes = []
        for fe in spec["fes"].split():
            core_type, fe = "Peripheral" if fe[0] == "-" else "Core", fe.lstrip("-")
            ids_by_name[name, fe] = next(ids)
            fe_attributes = {
                "bgColor": "0000FF",
                "fgColor": "FFFFFF",
                "coreType": core_type,
                "abbrev": fe[:3],
            }
            fes.append(
                add_element(
                    frame,
                    "FE",
                    **fe_attributes,
                    **CREATION_ATTRIBUTES,
                    name=fe,
                    ID=ids_by_name[name, fe],
                )
            )
            add_element(fes[-1], "definition", f"<def-root>The <fen>{fe}</fen>.</def-root>")
        add_element(fes[0], "semType", name="Sentient", ID=5)
        if len(fes) > 3:
            core_set = add_element(frame, "FEcoreSet")
            for member in fes[0], fes[2]:
                add_element(core_set, "memberFE", name=member.get("name"), ID=member.get("ID"))
        for lu, sentences in spec.get("lus", {}).items():
            status, lu = "Problem" if lu[-1] == "!" else "Finished_Initial", lu.rstrip("!")
            lemma, pos = lu.rsplit(".", 1)
            unit_attributes = {"status": status, "POS": pos.upper(), "name": lu, "ID": next(ids)}
            unit = add_element(
                frame,
                "lexUnit",
                **unit_attributes,
                lemmaID=unit_attributes["ID"],
                **CREATION_ATTRIBUTES,
            )
            unit_file = add_element(
                None, "lexUnit", **unit_attributes, frame=name, frameID=ids_by_name[name]
            )
            for container in unit, unit_file:
                add_element(container, "definition", f"FN: the {name.lower()} sense of {lemma}")
            add_element(unit, "sentenceCount", annotated=len(sentences), total=len(sentences))
            add_element(unit, "lexeme", order=1, POS=pos.upper(), name=lemma)
            subcorpus = add_element(unit_file, "subCorpus", name="sample")
            for index, notation in enumerate(sentences):
                add_sentence(subcorpus, notation, sentence_id := next(sentence_ids))
                attributes = {
                    "luID": unit_attributes["ID"],
                    "luName": lu,
                    "frameID": ids_by_name[name],
                }
                full_text_sentences += (
                    [] if index else [(notation, sentence_id, {**attributes, "frameName": name})]
                )
            save_xml(unit_file, root / "lu" / f"lu{unit_attributes['ID']}.xml")
        save_xml(frame, root / "frame" / f"{name}.xml")

    text = add_element(None, "fullTextAnnotation")
    corpus = add_element(
        add_element(text, "header"), "corpus", description="Tales", name="Tales", ID=1
    )
    add_element(corpus, "document", description="A tale", name="tale", ID=1)
    for notation, sentence_id, attributes in full_text_sentences[:2]:
        add_sentence(text, notation, sentence_id, **attributes)
    save_xml(text, root / "fulltext" / "Tales__tale.xml")

    relations_root = add_element(None, "frameRelations")
    roles = {"subFrameName": "Child", "superFrameName": "Parent"}
    relation_type = add_element(
        relations_root, "frameRelationType", **roles, name="Inheritance", ID=1
    )
    for parent, child in relations:
        endpoints = {"subID": ids_by_name[child], "supID": ids_by_name[parent], "ID": next(ids)}
        relation = add_element(
            relation_type, "frameRelation", **endpoints, subFrameName=child, superFrameName=parent
        )
        parent_fe, child_fe = (frames[frame]["fes"].split()[0] for frame in (parent, child))
        endpoints = {
            "subID": ids_by_name[child, child_fe],
            "supID": ids_by_name[parent, parent_fe],
            "ID": next(ids),
        }
        add_element(relation, "FERelation", **endpoints, subFEName=child_fe, superFEName=parent_fe)
    save_xml(relations_root, root / "frRelation.xml")

    types = add_element(None, "semTypes")
    add_element(
        add_element(types, "semType", abbrev="Sen", name="Sentient", ID=5), "definition", "Aware."
    )
    save_xml(types, root / "semTypes.xml")
    return root
