import re
import subprocess

from support.calls import http_url
from support.processes import ROOT


def test_four_people_finish_a_game_with_the_curl_commands_of_the_docs(processes, tmp_path):
    page = (ROOT / "docs/http.md").read_text()
    walk = page.partition("## A game with curl")[2].partition("\n## ")[0]
    script = "".join(re.findall(r"```sh\n(.*?)```", walk, re.DOTALL))
    script = script.replace("http://127.0.0.1:8000", http_url(processes.server()))

    result = subprocess.run(
        ["sh", "-e", "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )

    assert result.returncode == 0, result.stderr
    assert '"errormesg"' not in result.stdout
    assert '"bluff":"TRUE"' in result.stdout or '"bluff":"FALSE"' in result.stdout
    assert re.search(r'"winner":(\d)}\s+\[{"Status":"Finished","Result":"P\1"}]', result.stdout)
