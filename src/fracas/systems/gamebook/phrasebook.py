from pathlib import Path

from fracas.core.language import Translator

_ = Translator(Path(__file__).parent / "locale")
