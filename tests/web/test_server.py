"""The server's guard and limits, and what it leaves behind."""

import json
import signal
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from queenslab import Puzzle, parse_puzzle
from support.drawings import chess_board, saved
from support.oracle import completions
from support.product import cli
from support.server import playing

EIGHT = {"puzzle": {"n": 8}}
ENDLESS = {"puzzle": {"n": 30}, "task": "count", "models": ["backtrack", "csp", "sat"]}


def send(address, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(address).netloc)
    headers = {"Content-Type": "application/json"} | {
        name.replace("_", "-"): value for name, value in headers.items()
    }
    data = body if body is None or isinstance(body, bytes) else json.dumps(body)
    connection.request("GET" if body is None else "POST", path, data, headers)
    return connection


def ask(address, path, body=None, **headers):
    with closing(send(address, path, body, **headers)) as connection:
        response = connection.getresponse()
        return response.status, response.read().decode()


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.05)
    return False


def test_other_hosts_and_origins_are_refused(address):
    port = urlsplit(address).port
    for path, body in ("/", None), ("/static/play.js", None), ("/api/hint", EIGHT):
        assert ask(address, path, body, Origin=address[:-1])[0] == 200
        assert ask(address, path, body, Host=f"localhost:{port}")[0] == 200
        for host in f"other.test:{port}", f"127.0.0.1.other.test:{port}", "127.0.0.1:1", "":
            assert ask(address, path, body, Host=host)[0] == 403
        for origin in "http://other.test", "null", "http://127.0.0.1:1":
            assert ask(address, path, body, Origin=origin)[0] == 403
    assert ask(address, "/trace/1", Sec_Fetch_Site="cross-site")[0] == 403
    assert ask(address, "/api/hint", EIGHT, Content_Type="text/plain")[0] == 415


def test_a_picture_comes_only_from_the_page_and_within_its_limit(address):
    png, kind = saved(chess_board(5, {(0, 1): "♛"})), "application/octet-stream"
    status, text = ask(address, "/api/picture", png + bytes(200_000), Content_Type=kind)
    assert (status, json.loads(text)["puzzle"]["queens"]) == (200, [[0, 1]])
    assert ask(address, "/api/picture", png, Content_Type="text/plain")[0] == 415
    assert ask(address, "/api/picture", png, Content_Type=kind, Origin="null")[0] == 403
    status, text = ask(address, "/api/picture", bytes(30_000_001), Content_Type=kind)
    assert (status, "30,000,000 bytes" in text) == (413, True)
    for colours in ["red"], {"A": '"><b>'}:
        assert ask(address, "/api/rules", {"puzzle": {"n": 4, "colours": colours}})[0] == 400


def test_the_page_can_name_no_file_or_program(address, tmp_path):
    mark, model = tmp_path / "mark", tmp_path / "model.py"
    model.write_text(f"open({str(mark)!r}, 'w')")
    for name in str(model), f"sat:command={sys.executable}", "all", f"sat,{model}":
        status, text = ask(address, "/api/race", EIGHT | {"models": [name]})
        assert (status, "unknown model" in text) == (400, True)
    (tmp_path / "board").write_text("n=4")
    assert ask(address, "/api/read", {"text": str(tmp_path / "board")})[0] == 400
    assert not mark.exists()


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("hint", b"{", 400, "not understood"),
        ("hint", b"\xff", 400, "not understood"),
        ("hint", b'{"puzzle": {"n": ' + b"[" * 50_000, 400, "not understood"),
        ("hint", {"puzzle": {"n": 33}}, 400, "up to n=32"),
        ("hint", EIGHT | {"moves": [[9, 9]]}, 400, "off the 8x8 board"),
        ("answer", {"puzzle": {"n": "8"}}, 400, "whole number"),
        ("read", {"text": "n=100000000"}, 400, "up to n=32"),
        ("read", {"text": "." * 200_000}, 413, "100,000 bytes"),
        ("read", {"text": "n=4\n# moves: a9"}, 400, "moves: "),
        ("read", {"text": "n=4\n# moves: a1\n# crosses: a1"}, 400, "a1 has both"),
        ("new", {"n": 3}, 400, "from 4 to 32"),
        ("new", {"n": 6, "difficulty": "easy"}, 422, "another size or difficulty"),
        ("race", EIGHT, 400, "at least one model"),
        ("nothing", EIGHT, 404, "not found"),
    ],
    ids=range(14),
)
def test_bad_input_is_a_message(address, path, body, status, words):
    found, text = ask(address, f"/api/{path}", body)
    assert (found, words in json.loads(text)["error"]) == (status, True)


def test_only_the_answer_gives_the_answer(address):
    made = json.loads(ask(address, "/api/new", {"n": 8, "seed": 3})[1])
    assert "solution" not in made
    for action in "hint", "difficulty", "completions", "text", "rules", "why":
        status, text = ask(address, f"/api/{action}", made)
        assert (status, json.loads(text).get("solution")) == (200, None)
    answer = json.loads(ask(address, "/api/answer", made)[1])
    assert [tuple(answer["solution"])] == completions(Puzzle.from_json(made["puzzle"]))


@pytest.mark.parametrize(
    "puzzle",
    [
        Puzzle(8, [(3, 3)], [(7, 7)]),
        Puzzle(30, [(3, 3)]),
        Puzzle(5, rules="toroidal"),
        Puzzle(4, regions=["AABB", "AABB", "CCDD", "CCDD"]),
    ],
)
def test_a_copied_game_reads_back_in_order_and_is_its_puzzle_to_the_commands(address, puzzle):
    game = {"puzzle": puzzle.to_json(), "moves": [[2, 1], [1, 2]], "crosses": [[2, 2], [1, 1]]}
    copied = json.loads(ask(address, "/api/text", game)[1])
    assert json.loads(ask(address, "/api/read", copied)[1]) == game
    assert parse_puzzle(copied["text"]) == puzzle


def test_an_old_trace_is_a_page(address):
    status, text = ask(address, "/trace/0123")
    assert (status, text[:15], "Make this one again" in text) == (404, "<!doctype html>", True)


def test_a_port_in_use_and_a_large_board_are_refused(address):
    assert "--port 0" in cli("play", "--no-browser", "--port", urlsplit(address).port).stderr
    assert "up to n=32" in cli("play", 33, "--no-browser", "--port", 0).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
@pytest.mark.slow
def test_cancelling_and_ctrl_c_leave_no_child():
    with playing() as (process, address):
        server = psutil.Process(process.pid)
        listening = [each for each in server.net_connections() if each.status == "LISTEN"]
        assert [each.laddr.ip for each in listening] == ["127.0.0.1"]

        def children():
            return set(server.children(recursive=True))

        ask(address, "/api/hint", EIGHT)
        idle = children()
        with closing(send(address, "/api/race", ENDLESS)):
            assert eventually(lambda: children() - idle)
            assert ask(address, "/api/hint", EIGHT)[0] == 200
        assert eventually(lambda: children() <= idle)
        with closing(send(address, "/api/race", ENDLESS)):
            assert eventually(lambda: children() - idle)
            started = children()
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        assert psutil.wait_procs(started, timeout=10)[1] == []
