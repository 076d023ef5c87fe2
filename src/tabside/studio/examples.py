"""What Studio's model is shown before each command. A snapshot holds until the next one."""

from tabside.actions.vocabulary import Example

_FAIR = 'it: "triangle"\n"triangle" green\n"Book Fair" black text\n"line" gray'
_QUIZ = 'it: "Quiz"\n"red star"\n"blue star"\n"Quiz" white text\n"heart" pink'

EXAMPLES = [
    Example(
        "draw two big teal diamonds up top",
        'add(shape="diamond", color="teal", count=2, size="big", place="top")',
        _FAIR,
    ),
    Example("triangle should be gold", 'recolor(item="triangle", color="gold")'),
    Example("write Free entry in red", 'add_text(text="Free entry", color="red")'),
    Example("shift the line down 40", 'move(item="line", direction="down", pixels=40)'),
    Example("title should say Toy Fair", 'set_text(item="Book Fair", text="Toy Fair")'),
    Example("nice work", "nothing()"),
    Example("dessine un coeur vert", 'add(shape="heart", color="green")'),
    Example("put the line in the top left corner", 'move_to(item="line", place="top left")'),
    Example(
        "shrink it and let it bounce",
        'resize(item="it", change="smaller")\nanimate(item="it", animation="bounce")',
    ),
    Example(
        "a 90 by 40 ellipse at 120, 500", 'add(shape="ellipse", width=90, height=40, x=120, y=500)'
    ),
    Example("book me a taxi", "cannot()"),
    Example("get rid of the blue star", 'delete(item="blue star")', _QUIZ),
    Example("beige background", 'background(color="beige")'),
    Example("tilt the heart 20 degrees", 'rotate(item="heart", degrees=20)'),
    Example("pinta el corazón de azul", 'recolor(item="heart", color="blue")'),
    Example("put waves behind it all", 'backdrop(pattern="waves")'),
    Example("tuck the red star behind the rest", 'reorder(item="red star", to="back")'),
    Example("what colour is the heart?", "nothing()"),
    Example("lösche das Herz", 'delete(item="heart")'),
    Example("keep the heart still", 'animate(item="heart", animation="none")'),
    Example(
        "make this lime, then add a hexagon",
        'recolor(item="it", color="lime")\nadd(shape="hexagon")',
    ),
]
