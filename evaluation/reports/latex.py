"""Tables of figures as LaTeX."""

import re
from collections.abc import Sequence

from evaluation.reports.tables import Cell, Table
from evaluation.reports.versions import Source
from evaluation.statistics.estimates import Estimate

PREAMBLE = r"% Needs \usepackage{booktabs,graphicx,longtable}"
SPECIAL = {
    **{character: "\\" + character for character in "&%$#_{}"},
    # These two would be read as options of the line break before them.
    **{character: "{" + character + "}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "′": "$'$",  # noqa: RUF001
}
# What pdfLaTeX sets with its default fonts.
SETTABLE = re.compile(r"[ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ]")
MOST_ROWS_TO_A_PAGE = 15


def as_latex(tables: Sequence[Table], source: Source) -> str:
    """For `\\input`. Each table can also be copied out alone."""
    return "\n\n".join([PREAMBLE, *(_latex_table(table, source) for table in tables)]) + "\n"


def escaped(text: str) -> str:
    return "".join(map(_escaped_character, " ".join(text.split())))


def _escaped_character(character: str) -> str:
    if character in SPECIAL or SETTABLE.match(character):
        return SPECIAL.get(character, character)
    number = f"(U+{ord(character):04X})"
    # XeTeX and LuaTeX can set any script. pdfLaTeX would stop, so it prints the code point.
    return (
        rf"\ifdefined\Uchar {character}\else {number}\fi{{}}" if character.isprintable() else number
    )


def _latex_table(table: Table, source: Source) -> str:
    caption = rf"\caption{{{escaped(' '.join([f'{table.title}.', *table.notes, str(source)]))}}}"
    shape = "{l" + "c" * (len(table.columns) - 1) + "}"
    head = [r"\toprule", _latex_row(table.columns), r"\midrule"]
    body = [*map(_latex_row, table.rows), r"\bottomrule"]
    if len(table.rows) > MOST_ROWS_TO_A_PAGE:
        lines = [
            r"{\scriptsize\setlength{\tabcolsep}{2pt}\setlength{\LTcapwidth}{\linewidth}",
            rf"\begin{{longtable}}{shape}",
            rf"{caption}\\",
            *(*head, r"\endfirsthead", *head, r"\endhead", *body),
            r"\end{longtable}}",
        ]
    else:
        lines = [
            r"\begin{table}[htbp]\centering",
            rf"{caption}\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            *(rf"\begin{{tabular}}{shape}", *head, *body, r"\end{tabular}}"),
            r"\end{table}",
        ]
    return "\n".join(lines)


def _latex_row(cells: Sequence[Cell]) -> str:
    return " & ".join(map(_latex_cell, cells)) + r" \\"


def _latex_cell(cell: Cell) -> str:
    match cell:
        case Estimate(value, low, high):
            lines = rf"${value:.3f}$\\[-.5ex]\scalebox{{.72}}{{$[{low:.3f}, {high:.3f}]$}}"
            return rf"\begin{{tabular}}[t]{{@{{}}c@{{}}}}{lines}\end{{tabular}}"
        case float():
            return f"${cell:.3f}$"
        case None:
            return "--"
        case _:
            return escaped(str(cell))
