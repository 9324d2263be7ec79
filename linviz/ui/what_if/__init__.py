from typing import Any


def install(window: Any) -> Any:
    return None
