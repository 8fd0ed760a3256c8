from pathlib import Path

from fracas.core.language import Phrasebook

_ = Phrasebook(Path(__file__).parent / "locale")
