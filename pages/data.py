"""Choose the table, what to predict from it, and which rows to hold back."""

from treecore.ui.session import desk
from treecore.ui.text import say
from treecore.ui.toolbar import file_uploader

file_uploader("Upload a table (CSV, text or Excel), or saved work", "table")
for note in (*desk().study.table.notes, desk().study.holdout.note):
    say(note, "aside")
