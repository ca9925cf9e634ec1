"""The history and the suggestions in Firefox, which its own client drives."""

import socket
import subprocess

import pytest
from browsing import REGION, program

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    profile = tmp_path_factory.mktemp("firefox")
    # Without name look-ups, it reaches nothing but the page.
    settings = {"marionette.port": port, "network.proxy.type": 0, "network.dns.disabled": "true"}
    (profile / "user.js").write_text(
        "".join(f'user_pref("{k}", {v});\n' for k, v in settings.items())
    )
    command = [
        program("firefox-esr", "firefox"),
        "--headless",
        "--marionette",
        "--profile",
        profile,
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            client = Marionette("127.0.0.1", port)
            client.start_session(timeout=120)
            yield client
            client.delete_session()
        finally:
            process.kill()


def shows(firefox, selector, text):
    """Wait until the first such element starts with the text, or holds it as its value."""
    from marionette_driver import Wait

    script = (
        "const e = document.querySelector(arguments[0]); return e && (e.value || e.textContent)"
    )

    def holds(_):
        return (firefox.execute_script(script, [selector]) or "").startswith(text)

    assert Wait(firefox, 60).until(holds, message=f"{selector} lacks {text}")


def keys(firefox, name, text):
    firefox.find_element("id", name).send_keys(text)


TAB, ENTER = "\ue004", "\ue007"


def test_suggestions_reload_and_back(firefox, site):
    firefox.navigate(site)
    keys(firefox, "disease", "fanconi an")
    shows(firefox, "#disease-options li", "Fanconi anemia")
    keys(firefox, "disease", TAB)
    shows(firefox, "#disease", "Fanconi anemia")
    keys(firefox, "region", REGION + ENTER)
    shows(firefox, "#ranking tbody .gene", "SLX4")
    keys(firefox, "phenotypes", "absent thumb")
    shows(firefox, "#phenotypes-options li", "Absent thumb")
    keys(firefox, "phenotypes", ENTER)
    shows(firefox, ".chosen li", "Absent thumb")
    firefox.find_element("id", "region").clear()
    keys(firefox, "region", "13q13" + ENTER)
    shows(firefox, "#ranking tbody .gene", "BRCA2")
    firefox.refresh()
    for selector, text in {
        "#ranking tbody .gene": "BRCA2",
        "#region": "13q13",
        ".chosen li": "Absent",
    }.items():
        shows(firefox, selector, text)
    firefox.go_back()
    shows(firefox, "#ranking tbody .gene", "SLX4")
    shows(firefox, "#region", REGION)
    assert firefox.find_elements("css selector", ".chosen li") == []
