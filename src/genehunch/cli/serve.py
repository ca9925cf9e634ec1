"""`serve`."""

from typing import Any

import genehunch
from genehunch.cli import console
from genehunch.cli.options import with_flags
from genehunch.query.request import Data


@with_flags(Data)
def serve(*, port: int | None = None, no_browser: bool = False, **data: Any) -> None:
    """Open the local page, which only this computer can reach.

    Parameters
    ----------
    port
        By default 8765, or any free port if that one is taken.
    no_browser
        Print the address without opening it.
    """
    import webbrowser
    from threading import Thread

    from genehunch.web.app import create_app
    from genehunch.web.server import address_of, listen, run

    with listen(port) as listener:
        app, address = create_app(genehunch.load(**data)), address_of(listener)
        console.note(f"The page is at {address}. Press Ctrl+C to stop it.")
        if not no_browser:
            # With some browsers, the call lasts for as long as the window.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        run(app, listener)
