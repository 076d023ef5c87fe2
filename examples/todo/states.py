from random import Random

VERBS = "buy call clean fix pay book return email water collect renew wash cancel order"
THINGS = "milk rent bike Mum dentist plants passport parcel car tickets gutters Sam oven taxes"


def state(random: Random) -> list[dict[str, object]]:
    """A list as `open` in tasks.js takes it."""
    count = random.randint(0, 6)
    pairs = zip(
        random.choices(VERBS.split(), k=count), random.sample(THINGS.split(), count), strict=True
    )
    return [
        {"title": f"{verb} {random.choice(['', 'the '])}{thing}", "done": random.random() < 0.3}
        for verb, thing in pairs
    ]
