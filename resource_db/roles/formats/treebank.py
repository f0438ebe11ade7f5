"""Penn Treebank's bracketed trees, and the head nouns of their phrases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import InputError
from ...files.streams import read_lines
from ...text.argument_words import TRANSPARENT_NOUNS, is_filler_noun
from ...text.lemmatizer import singularize
from ...text.words import normalize

TRACE = "-NONE-"
MAX_TREE_DEPTH = 200
_TOKEN = re.compile(r"\(\s*([^\s()]*)|(\))|([^\s()]+)")
_COINDEX = re.compile(r"-(\d+)(=\d+)?$")
_BRACKET = re.compile(r"-[LR][RSC]B-")


@dataclass(eq=False, slots=True)
class TreeNode:
    """A constituent, or with `word` a leaf."""

    label: str
    parent: TreeNode | None
    children: list[TreeNode] = field(default_factory=list)
    word: str = ""

    @property
    def category(self) -> str:
        """The label without its function tags and index: NP for NP-SBJ-1."""
        return self.label.partition("-")[0].partition("=")[0]


@dataclass
class Tree:
    """A parsed sentence. `leaves` includes traces, which point into `coindexed_nodes`."""

    leaves: list[TreeNode] = field(default_factory=list)
    coindexed_nodes: dict[str, TreeNode] = field(default_factory=dict)

    @property
    def text(self) -> str:
        words = (leaf.word for leaf in self.leaves if leaf.label != TRACE)
        return _BRACKET.sub("", " ".join(words))

    def find_node(self, leaf_index: int, height: int) -> TreeNode | None:
        """Return the ancestor `height` levels above the leaf `leaf_index`, or None."""
        node = self.leaves[leaf_index] if leaf_index < len(self.leaves) else None
        while node and height:
            node = node.parent
            height -= 1
        return node

    def find_head(self, phrase: TreeNode) -> TreeNode | None:
        """Return the head word of the noun phrase that `phrase` is or, as a PP, contains."""
        node: TreeNode | None = phrase
        for _ in range(MAX_TREE_DEPTH):  # traces may form a cycle
            if node is None or (node.word and node.label != TRACE):
                return node
            node = self._find_head_child(node)
        return None

    def find_common_noun(self, leaf: TreeNode | None, is_english: bool = True) -> str | None:
        """Return the lemma of `leaf` if it is a common noun that may be a filler."""
        if not leaf or leaf.label not in ("NN", "NNS") or not leaf.word[:1].isalpha():
            return None
        lemma = _get_lemma(leaf)
        first_word = next((word for word in self.leaves if word.label[:1].isalpha()), None)
        if is_english and not is_filler_noun(leaf.word, lemma, leaf is first_word):
            return None
        return lemma

    def _find_head_child(self, node: TreeNode) -> TreeNode | None:
        if node.label == TRACE:
            index = _COINDEX.search(node.word)
            return self.coindexed_nodes.get(index[1]) if index else None
        if node.category == "WHNP":
            # A relative pronoun stands for the phrase that its clause modifies.
            grandparent = node.parent and node.parent.parent
            return (
                _find_child(grandparent, "NP")
                if grandparent and grandparent.category == "NP"
                else None
            )
        if node.category == "PP":
            return _find_child(node, "NP") or _find_child(node, "PP")
        if node.category not in ("NP", "NX"):
            return None
        if nouns := [child for child in node.children if child.label[:2] in ("NN", "NX")]:
            return nouns[-1]
        inner_phrase = _find_child(node, "NP")
        modifier = _find_child(node, "PP")
        has_of_phrase = modifier and modifier.children and modifier.children[0].word == "of"
        if (
            has_of_phrase
            and inner_phrase
            and inner_phrase.children
            and _is_partitive(inner_phrase.children[-1])
        ):
            return modifier
        return inner_phrase or (node.children[-1] if node.children else None)


def _find_child(node: TreeNode, category: str) -> TreeNode | None:
    return next((child for child in node.children if child.category == category), None)


def _is_partitive(leaf: TreeNode) -> bool:
    """Return whether `leaf` is the `some`, `two` or `number` of `a number of banks`."""
    return leaf.label in ("CD", "DT", "JJ", "JJS") or _get_lemma(leaf) in TRANSPARENT_NOUNS


def _get_lemma(leaf: TreeNode) -> str:
    return singularize(leaf.word) if leaf.label == "NNS" else normalize(leaf.word)


def read_trees(path: Path) -> Iterator[Tree]:
    """Yield each bracketed tree in the file at `path`."""
    tree = Tree()
    line_number = 0
    stack: list[TreeNode] = []
    for line_number, line in enumerate(read_lines(path), 1):
        if line.startswith("*x*"):  # the copyright banner
            continue
        for label, closing, word in _TOKEN.findall(line):
            if (closing or word) and not stack:
                raise InputError.from_location(
                    path, f"'{closing or word}' stands outside any tree", line_number
                )
            if word:
                stack[-1].word = word
                tree.leaves.append(stack[-1])
            elif closing:
                stack.pop()
                if not stack:
                    yield tree
                    tree = Tree()
            elif len(stack) == MAX_TREE_DEPTH:
                raise InputError.from_location(
                    path, f"the tree is over {MAX_TREE_DEPTH} brackets deep", line_number
                )
            else:
                node = TreeNode(label, parent=stack[-1] if stack else None)
                stack.append(node)
                if node.parent:
                    node.parent.children.append(node)
                if index := _COINDEX.search(label):
                    tree.coindexed_nodes[index[1]] = node
    if stack:
        raise InputError.from_location(path, "the file ends inside a tree", line_number)
