"""Telling the header of a dictionary's table from its first entry."""

import unicodedata
from collections.abc import Sequence

from termbag.documents.choosing import plain_name

# For each language: what heads the categories, and what heads the patterns. The likeliest is first,
# and a plural in -s goes without saying.
_HEADINGS = {
    "English": (
        "category categories theme topic label code key",
        "pattern word term phrase keyword entry entries",
    ),
    "German": (
        "kategorie kategorien thema themen",
        "muster wort wörter begriff begriffe suchbegriff suchbegriffe stichwort ausdruck eintrag",
    ),
    "French": ("catégorie categorie thème", "motif mot terme mot-clé mots-clés expression modèle"),
    "Spanish": ("categoría categoria tema", "patrón patron patrones palabra término termino frase"),
    "Portuguese": ("categoria tema", "padrão padrões palavra termo palavra-chave"),
    "Italian": ("categoria categorie tema", "modello schema parola parole termine termini"),
    "Dutch": ("categorie categorieën thema", "patroon woord woorden trefwoord zoekterm"),
    "Scandinavian": ("kategori kategorier tema", "mönster mønster ord sökord søgeord søkeord"),
    "Finnish": ("kategoria luokka teema", "sana sanat hakusana termi"),
    "Polish": ("kategoria temat", "wzorzec słowo słowa termin fraza"),
    "Czech": ("kategorie téma", "vzor slovo slova výraz"),
    "Turkish": ("kategori tema konu", "desen kalıp kelime sözcük terim"),
    "Indonesian": ("kategori tema", "pola kata istilah"),
    "Greek": ("κατηγορία θέμα", "μοτίβο λέξη όρος"),
    "Russian": ("категория категории тема", "шаблон слово слова термин фраза"),
    "Ukrainian": ("категорія категорії тема", "шаблон слово слова термін фраза"),
    "Arabic": ("فئة الفئة الموضوع", "نمط النمط كلمة الكلمة المصطلح"),
    "Hindi": ("श्रेणी विषय", "पैटर्न शब्द"),
    "Chinese": ("类别 類別 分类 分類 主题 主題", "模式 词 詞 词语 詞語 关键词 關鍵詞"),
    "Japanese": ("カテゴリ カテゴリー 分類 テーマ", "パターン 単語 語句 キーワード"),
    "Korean": ("범주 카테고리 분류 주제", "패턴 단어 키워드"),
}


def _position(plain_cells: Sequence[str], names: str) -> int | None:
    spellings = (plain_name(name) + ending for name in names.split() for ending in ("", "s"))
    return next((plain_cells.index(each) for each in spellings if each in plain_cells), None)


def named_columns(cells: Sequence[str]) -> tuple[int, int] | None:
    """Where the categories and the patterns are, if these cells are a header.

    Languages mix only as in `Kategorie, Keyword`, so that `code, schema` stays an entry.
    """
    plain_cells = [plain_name(unicodedata.normalize("NFC", cell)) for cell in cells]
    _, english_patterns = _HEADINGS["English"]
    for category_names, pattern_names in _HEADINGS.values():
        category = _position(plain_cells, category_names)
        pattern = _position(plain_cells, f"{pattern_names} {english_patterns}")
        if category is not None and pattern is not None:
            return category, pattern
    return None
