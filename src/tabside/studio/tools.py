"""Studio's tools. Each does one thing, so that a small model has no arguments to add by mistake."""

from typing import Annotated, Literal

from pydantic import Field

from tabside.actions.declare import Ref, tool
from tabside.actions.vocabulary import Vocabulary
from tabside.studio.examples import EXAMPLES

# fmt: off
Shape = Literal[
    "circle", "ellipse", "oval", "square", "rectangle", "triangle", "diamond", "pentagon",
    "hexagon", "star", "heart", "line", "arrow",
]
ColorName = Literal[
    "red", "dark red", "orange", "yellow", "gold", "green", "light green", "dark green", "lime",
    "teal", "turquoise", "cyan", "blue", "light blue", "sky blue", "dark blue", "navy", "purple",
    "violet", "lavender", "magenta", "pink", "light pink", "hot pink", "brown", "beige", "cream",
    "black", "gray", "grey", "light gray", "dark gray", "silver", "white",
]
Place = Literal[
    "center", "top", "bottom", "left", "right",
    "top left", "top right", "bottom left", "bottom right",
]
Change = Literal[
    "bigger", "smaller", "double", "half", "wider", "narrower", "taller", "shorter",
]
Animation = Literal[
    "none", "pulse", "rotate", "spin", "bounce", "fade", "wobble", "slide", "typewriter",
]
# fmt: on
Color = ColorName | Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]
Size = Literal["tiny", "small", "medium", "big", "huge"]
Words = Annotated[str, Field(min_length=1, max_length=200)]
X = Annotated[int, Field(ge=0, le=800, description="Of the centre, from the left")]
Y = Annotated[int, Field(ge=0, le=600, description="Of the centre, from the top")]
Pixels = Annotated[int, Field(ge=1, le=2000)]
Corner = Annotated[list[Annotated[int, Field(ge=0, le=100)]], Field(min_length=2, max_length=2)]


@tool(creates=True)
def add(
    shape: Shape,
    color: Color | None = None,
    count: Annotated[int, Field(ge=1, le=20)] = 1,
    size: Size | None = None,
    place: Place | None = None,
    width: Pixels | None = None,
    height: Pixels | None = None,
    x: X | None = None,
    y: Y | None = None,
) -> None:
    """Add new shapes to the 800 x 600 canvas."""


@tool(creates=True)
def add_text(
    text: Words,
    color: Color | None = None,
    size: Size | None = None,
    place: Place | None = None,
    x: X | None = None,
    y: Y | None = None,
) -> None:
    """Add new text."""


@tool()
def set_text(item: Ref, text: Words) -> None:
    """Change the words of a text."""


@tool()
def recolor(item: Ref, color: Color) -> None:
    """Change an item's colour."""


@tool()
def move(
    item: Ref, direction: Literal["left", "right", "up", "down"], pixels: Pixels | None = None
) -> None:
    """Move an item in a direction."""


@tool()
def move_to(item: Ref, place: Place | None = None, x: X | None = None, y: Y | None = None) -> None:
    """Put an item at a place or at coordinates."""


@tool()
def place_beside(item: Ref, side: Literal["left", "right", "above", "below"], other: Ref) -> None:
    """Put an item next to another."""


@tool()
def resize(
    item: Ref,
    change: Change | None = None,
    width: Pixels | None = None,
    height: Pixels | None = None,
    percent: Annotated[int, Field(ge=1, le=1000, description="Of its size now")] | None = None,
) -> None:
    """Change an item's size."""


@tool()
def rotate(item: Ref, degrees: Annotated[int, Field(ge=-360, le=360)] = 45) -> None:
    """Turn an item clockwise."""


@tool()
def opacity(item: Ref, percent: Annotated[int, Field(ge=0, le=100)] = 50) -> None:
    """Make an item see-through."""


@tool()
def animate(item: Ref, animation: Animation) -> None:
    """Start or stop an item's animation."""


@tool(creates=True)
def duplicate(item: Ref) -> None:
    """Copy an item."""


@tool()
def reorder(item: Ref, to: Literal["front", "back", "forward", "backward"]) -> None:
    """Put an item in front of or behind the others."""


@tool()
def delete(item: Ref) -> None:
    """Remove an item."""


@tool()
def background(color: Color) -> None:
    """Set the canvas's colour."""


@tool()
def backdrop(
    pattern: Literal["none", "sunburst", "grid", "waves", "starfield", "bokeh", "confetti"],
) -> None:
    """Set or remove the pattern behind all items."""


@tool()
def clear() -> None:
    """Remove every item."""


@tool()
def undo() -> None:
    """Take back the last change."""


@tool(common=False)
def redo() -> None:
    """Make the change that was undone again."""


@tool(common=False)
def align(
    item: Ref,
    edge: Literal["left", "center", "right", "top", "middle", "bottom"],
    other: Ref | None = None,
) -> None:
    """Line an item up with another, or with the canvas."""


@tool(common=False)
def style(
    item: Ref,
    stroke: Color | Literal["none"] | None = None,
    stroke_width: Annotated[int, Field(ge=1, le=100)] | None = None,
    hollow: bool | None = None,
    radius: Annotated[int, Field(ge=0, le=400)] | None = None,
    font: Literal["sans", "serif", "rounded", "condensed", "mono", "script"] | None = None,
    bold: bool | None = None,
    italic: bool | None = None,
) -> None:
    """Set an item's outline, corners or font."""


@tool(common=False, creates=True)
def add_polygon(
    sides: Annotated[int, Field(ge=3, le=64)] = 8,
    points: Annotated[list[Corner], Field(min_length=3, max_length=64)] | None = None,
    color: Color | None = None,
    size: Size | None = None,
    place: Place | None = None,
) -> None:
    """Add a regular polygon, or any polygon by its points from 0 to 100 across and down."""


@tool(common=False, creates=True)
def add_path(
    path: Annotated[str, Field(min_length=4, max_length=1000)],
    color: Color | None = None,
    size: Size | None = None,
    place: Place | None = None,
) -> None:
    """Add a free form, as SVG path data from 0 to 100 across and down."""


@tool(common=False, read_only=True)
def read_scene() -> None:
    """Get the canvas as JSON, with each item's id."""


@tool(common=False)
def export(format: Literal["png", "svg", "json"]) -> None:
    """Download the canvas in the user's browser."""


STUDIO = Vocabulary(
    [
        *(add, add_text, set_text, recolor, move, move_to, place_beside, resize, rotate, opacity),
        *(animate, duplicate, reorder, delete, background, backdrop, clear, undo, redo, align),
        *(style, add_polygon, add_path, read_scene, export),
    ],
    EXAMPLES,
)
