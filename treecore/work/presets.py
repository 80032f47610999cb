"""The choices under "Match my course"."""

from treecore.cart.settings import Settings
from treecore.work.workspace import FIRST_SETTINGS

PRESETS = {
    "Treecore": FIRST_SETTINGS,
    "rpart": Settings.rpart(),
    "scikit-learn": Settings.sklearn(),
    "ID3": Settings.id3(),
}


def preset_of(settings: Settings) -> str:
    """The preset whose conventions these settings follow, whatever their limits."""

    def conventions(of: Settings) -> tuple[str, ...]:
        return of.categories, of.missing, of.risk

    matching = (name for name, of in PRESETS.items() if conventions(of) == conventions(settings))
    return next(matching, "Treecore")
