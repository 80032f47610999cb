"""Every placeholder that a lesson can use. docs/writing-lessons.md lists them."""

from treecore.teach.facts import nodes, scores, table

FACTS = table.FACTS | nodes.FACTS | scores.FACTS
