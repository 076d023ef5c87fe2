"""Random canvases, in which Studio's training cases are tried."""

from random import Random
from typing import Any

_SHAPES = (
    "circle circle ellipse rectangle rectangle triangle diamond pentagon hexagon star star heart "
    "line arrow"
)
_COLORS = (
    "E53935 8E1616 FB8C00 FFDD33 F2C200 2EA44F 9BE28C 14532D 8FE012 0D9494 2FD9CB 2F6FED A5CFF7 "
    "14215C 8E3FD1 CDB4F2 E020B5 F77FB4 8A5326 EBDBBB 111111 8C8C8C FFFFFF"
)
_WORDS = """
    annual autumn bakery band bar beach big birthday blue book brunch by cafe camp choir city class
    club coffee community concert contact corner country dance day deal dinner doors draft entry
    evening fair family farm festival film final first food for free fresh Friday front garden gift
    golden green hall happy harbour heart hello here home house in jazz join July kids last launch
    left library line live local love lunch made March market meeting members menu Monday morning
    move museum music name new night note now of off on only open opening our party picnic pizza
    price quiz race red river run Saturday school season shop show small soon soup special spring
    square star start stop street studio summer Sunday swim tea team thanks the theatre tickets
    title today tonight top tour town us village walk week weekend welcome wine winter with
    workshop yoga you your 2031 10% 7pm $5 No.4 & Q3 fiesta mercado hola oferta gracias verano
    Sommer Fest Angebot Willkommen Grüße soldes marché bienvenue été fête γιορτή καλώς αγορά
"""


def _words(random: Random) -> str:
    text = " ".join(random.sample(_WORDS.split(), random.choice([1, 1, 2, 2, 2, 3, 4, 6])))
    return random.choice([text.title(), text.title(), text.capitalize(), text.upper(), text])


def _item(number: int, kind: str, random: Random) -> dict[str, Any]:
    width = height = random.randrange(30, 260)
    if kind in ("ellipse", "arrow", "text") or (kind == "rectangle" and random.random() < 0.5):
        height = random.randrange(20, 140)
    return {
        "id": f"item_{number}",
        "type": kind,
        "x": random.randrange(60, 740),
        "y": random.randrange(50, 550),
        "width": width,
        "height": 6 if kind == "line" else height,
        "color": f"#{random.choice(_COLORS.split())}",
        "rotation": random.choice([0] * 6 + [30]),
        "opacity": random.choice([1] * 6 + [0.5]),
        "animation": random.choice(["none"] * 6 + ["pulse"]),
    } | ({"text": _words(random)} if kind == "text" else {})


def state(random: Random) -> dict[str, Any]:
    kinds = random.choices(_SHAPES.split(), k=random.choice([0, 1, 2, 2, 3, 3, 4]))
    kinds += kinds[:1] * random.choice([0, 0, 1, 2]) + ["text"] * random.choice([0, 0, 1, 1, 2, 3])
    random.shuffle(kinds)
    items = [_item(number, kind, random) for number, kind in enumerate(kinds, 1)]
    selected = random.choice(items)["id"] if items else None
    return {"background": "#FFFFFF", "generator": None, "selected": selected, "items": items}
