from tabside import Example, Ref, Vocabulary, tool


@tool(creates=True)
def add(title: str) -> None:
    """Add a task."""


@tool()
def finish(task: Ref) -> None:
    """Tick a task off."""


@tool(confirm=True)
def remove(task: Ref) -> None:
    """Delete a task."""


vocabulary = Vocabulary(
    [add, finish, remove],
    [
        Example("I must call Mum", 'add(title="call Mum")', '"pay the rent" open task'),
        Example("the rent is paid", 'finish(task="pay the rent")'),
        Example("add buy stamps", 'add(title="buy stamps")'),
        Example("drop the call to Mum", 'remove(task="call Mum")'),
        Example("thank you", "nothing()"),
    ],
)
