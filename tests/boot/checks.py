"""A builder's first day with a table, and its first mishaps. Each check goes on from the last."""

import json
import re
import time

from firmware_bridge.faces import FACES
from hw_sim.devices.shoe import SimCard
from tests.boot import manual
from tests.boot.machine import PROMPT, Failed, until
from tests.boot.room import the_uplink_carries_the_hand_to_a_room

PIN = "2468"
SETTINGS = "/var/lib/doorcard/table.toml"
DECKS = {
    name: [SimCard(face, f"04{maker}{number:010x}") for number, face in enumerate(FACES)]
    for name, maker in {"blue": "b1", "red": "e2"}.items()
}


def the_system_files_install(pi):
    install, reboot = manual.step(5)
    pi.run(install)
    pi.run(manual.commands(manual.section("Turning the screen"))[0])
    (other_socket,) = manual.commands(manual.section("The players' screen"))
    pi.run(other_socket.replace("HDMI-A-1", "Virtual-2"))
    pi.type(reboot)
    pi.process.wait(300)
    pi.pull_the_plug()
    pi.switch_on()


def the_settings_are_written_and_the_devices_pass_selftest(pi):
    init, _editor = manual.step(6)  # the settings fit this build as they come
    pi.run(init)
    (selftest,) = manual.step(7)
    assert "All passed" in pi.run(f"{selftest} --quick")


def staff_are_added(pi):
    for command in manual.step(8):
        pi.type(command.replace("NAME", command.split()[-1]))
        for question in "PIN: ", "confirmation: ":
            pi.expect(question)
            time.sleep(1)  # what is typed before the echo is off is thrown away
            pi.type(PIN)
        pi.finish()


def two_decks_are_enrolled(pi):
    for command in manual.step(9):
        pi.type(command)
        pi.expect(r"\[ 1/52\]")
        time.sleep(3)  # it must see the reader empty first
        for number, card in enumerate(DECKS[command.split()[-1]], 2):
            pi.held[:] = [card]
            _, ended = pi.expect(rf"\[ ?{number}/52\]|Saved|{PROMPT}")
            assert ended is None, "enrolment stopped"
        pi.held.clear()
        pi.finish()


def the_service_starts_in_its_sandbox(pi):
    for command in manual.step(10):
        pi.run(command)
    pi.run("sudo systemctl stop doorcard-kiosk")  # until the next boot: it is slow to emulate
    assert pi.screen.kind == "sign_in"
    until(lambda: not pi.screen.faults, "the reader to answer")
    process = f"/proc/{pi.unit('doorcard', 'MainPID')}"
    status = dict(re.findall(r"(\w+):\s+(\S+)", pi.run(f"cat {process}/status")))
    assert status["Uid"] == pi.run("id -u doorcard")
    assert (status["NoNewPrivs"], status["Seccomp"], int(status["CapBnd"], 16)) == ("1", "2", 0)
    assert re.search(r"(?m)^\S+ / ext4 ro,", pi.run(f"cat {process}/mounts"))
    for device in "/dev/ttyAMA0", "/dev/gpiochip0":
        until(lambda device=device: device in pi.run(f"sudo ls -l {process}/fd", None), device)
    assert "denied" in pi.run("sudo -u doorcard-kiosk ls /var/lib/doorcard", 2)


def the_watchdog_restarts_a_controller_that_hangs(pi):
    hung = pi.unit("doorcard", "MainPID")
    pi.run(f"sudo kill -STOP {hung}")
    until(lambda: pi.unit("doorcard", "MainPID") not in (hung, "0"), "a new controller")
    assert pi.screen.kind == "sign_in"
    assert "Watchdog timeout" in pi.run(*manual.chore("see why the table will not start"))


def a_hand_is_dealt(pi):
    press(pi, "sign_in", who="dealer", language="en")
    press(pi, "by_hand")
    for seat in 1, 2, 3:
        press(pi, "sit", seat=seat, amount="100")
    cards = DECKS[pi.screen.deck]
    pi.shoe.load(cards)
    press(pi, "start")
    for _ in range(9):
        prompt = pi.screen.view["prompt"]
        pi.shoe.pull()
        until(lambda prompt=prompt: pi.screen.view["prompt"] != prompt, "a card to be counted")
    keyed = 0
    while (screen := pi.screen).kind != "act":
        if screen.kind == "key_card":
            press(pi, "key_card", card=cards[5 + screen.seat].face)
            keyed += 1
    assert screen.cards == {seat: f"-- -- {cards[5 + seat].face}" for seat in (1, 2, 3)}
    press(pi, "call")
    until(lambda: any(pi.lamps.lit), "a lamp")
    # On a busy computer a draw can go unread, and then the table rightly has every door keyed.
    return "read by the shoe" if keyed == 1 else "keyed, after a draw that was not read"


def the_hand_outlasts_the_machine_being_killed(pi):
    def state(screen):
        return screen.hand, screen.says, screen.cards, screen.stacks, screen.bets, screen.stub

    before = state(pi.screen)
    pi.pull_the_plug()
    assert not any(pi.lamps.lit)
    pi.switch_on()
    until(lambda: pi.screen.stacks, "the table")  # it may start before udev has given it the pins
    assert pi.screen.kind == "count"  # cards could have been dealt in the dark
    press(pi, "count", seat1=3, seat2=3, seat3=3, burned=0)
    assert state(pi.screen) == before
    until(lambda: any(pi.lamps.lit), "a lamp")


def the_kiosk_finds_the_table_and_has_no_pointer(pi):
    shows(pi, "table", felt)
    opened = pi.run("sudo ls -l /proc/$(pidof sway)/fd")
    devices = re.findall(r'(?s)Name="(.*?)".*?(event\d+)', pi.run("cat /proc/bus/input/devices"))
    heeded = {name: f"/dev/input/{event}\n" in opened + "\n" for name, event in devices}
    assert heeded["touch screen"] and not heeded["vc4-hdmi-0"], heeded


def a_touch_on_the_turned_screen_plays_on(pi):
    seat = pi.screen.seat
    pi.touch(270, 930)  # Fold
    until(lambda: pi.screen.states[seat] == "folded", "the fold", 120)
    press(pi, "fold")
    press(pi, "pay")
    assert sum(pi.screen.stacks.values()) == 300


def the_nightly_backup_runs(pi):
    assert pi.unit("doorcard-backup.timer", "ActiveState") == "active"
    for command in manual.step(11):
        pi.run(command)
    verify = "sudo -u doorcard /opt/doorcard/bin/doorcard journal verify"
    assert "up to hand 1." in pi.run(f"{verify} --data /var/backups/doorcard")
    wanted = "/var/lib/doorcard/backup-wanted"
    pi.run(f"sudo -u doorcard sh -c ': >{wanted}'")  # as the controller does at a close
    until(lambda: not pi.run(f"sudo ls {wanted} 2>/dev/null", None), "the backup to begin")


def the_controller_comes_before_the_browser(pi):
    """A busy loop in each one's control group, and both on one processor."""
    loops = []
    for process in pi.unit("doorcard", "MainPID"), pi.run("pidof sway"):
        group = pi.run(f"cat /proc/{process}/cgroup").removeprefix("0::")
        loop = (
            f"echo $$; echo $$ >/sys/fs/cgroup{group}/cgroup.procs; exec >&-; while :; do :; done"
        )
        loops.append(pi.run(f"sudo setsid -f taskset 1 sh -c '{loop}' | head -1"))

    def used():
        return [int(pi.run(f"cat /proc/{loop}/schedstat").split()[0]) for loop in loops]

    before = used()
    time.sleep(15)
    ours, theirs = (after - first for first, after in zip(before, used(), strict=True))
    pi.run(f"sudo kill {' '.join(loops)}")
    assert ours > 5 * theirs, (ours, theirs)
    return f"{ours / theirs:.0f} times the processor time"


def a_silent_reader_is_shown_and_found_again(pi):
    pi.reader.faults.add("reader-dead")
    pi.run("sudo systemctl restart doorcard")
    until(lambda: pi.screen.faults == {"reader": "mute"}, "the fault")
    assert "Card reader: no answer" in pi.screen.text
    shows(pi, "silent-reader", fault_line)
    pi.reader.faults.clear()
    until(lambda: not pi.screen.faults, "the reader to answer")


def bad_settings_are_shown_and_the_table_starts_once_they_are_mended(pi):
    press(pi, "sign_in", who="dealer", language="ru")
    pi.run(f"sudo sed -i.good 's/^ante/anty/' {SETTINGS}")
    pi.run(*manual.chore("apply changed settings"))
    assert pi.screen.says == "Ошибка в настройках"
    assert "did you mean ante" in pi.screen.text
    assert "did you mean ante" in pi.run(*manual.chore("see why the table will not start"))
    shows(pi, "bad-settings", notice_with_its_cause)
    assert "did you mean ante" in pi.run("doorcard run", 2)
    process = pi.unit("doorcard", "MainPID")
    time.sleep(35)  # the watchdog must be fed meanwhile
    pi.run(f"sudo mv {SETTINGS}.good {SETTINGS}")
    until(lambda: pi.screen.stacks, "the table to start")
    assert pi.unit("doorcard", "MainPID") == process
    shows(pi, "mended", felt)


def the_kiosk_replaces_a_page_that_has_crashed(pi):
    pi.run("sudo kill -KILL $(pgrep -u doorcard-kiosk -f type=renderer)")
    shows(pi, "crashed", lambda picture: not felt(picture))
    shows(pi, "replaced", felt)
    assert "has not been connected" in pi.run("journalctl -t doorcard-kiosk")


def the_players_screen_is_on_the_second_display(pi):
    assert not pi.picture("second-display-off", players=True).any()
    pi.run(f"sudo sed -i 's/^# port = 8080/port = 8070/' {SETTINGS}")  # below the dealer's port
    pi.run(*manual.chore("apply changed settings"))
    shows(pi, "players", players_felt, players=True)
    assert pi.picture("players", players=True).shape[:2] == (1080, 1920)  # it offers 5120 by 2160
    shows(pi, "dealer-beside-players", dealers_felt)
    assert focus(pi) == "doorcard-dealer"


def each_page_keeps_to_its_own_display_when_the_other_is_unplugged(pi):
    for display, players, fits in (2, False, dealers_felt), (1, True, players_felt):
        pi.plug_display(display, False)
        until(lambda display=display: f"Virtual-{display}" not in displays(pi), "the unplugging")
        assert displays(pi)[f"Virtual-{3 - display}"] == ("players" if players else "dealer")
        shows(pi, f"display-{display}-unplugged", fits, players)
        pi.plug_display(display, True)
        shows(pi, "plugged-in", dealers_felt if players else players_felt, not players)
    assert focus(pi) == "doorcard-dealer"


def a_stop_leaves_the_lamps_dark_and_no_unit_of_ours_has_failed(pi):
    pi.run(manual.chore("stop, start")[0])
    assert not any(pi.lamps.lit) and not pi.pins.level("reader_power")
    assert pi.run("systemctl list-units --failed --no-legend 'doorcard*'") == ""


def with_no_controller_the_kiosk_shows_a_notice(pi):
    pi.run("sudo systemctl restart doorcard-kiosk")
    shows(pi, "no-controller", notice)
    assert "doorcard-kiosk[" in pi.run(*manual.chore("see why the screen is dark"))


CHECKS = (
    the_system_files_install,
    the_settings_are_written_and_the_devices_pass_selftest,
    staff_are_added,
    two_decks_are_enrolled,
    the_service_starts_in_its_sandbox,
    the_watchdog_restarts_a_controller_that_hangs,
    a_hand_is_dealt,
    the_hand_outlasts_the_machine_being_killed,
    the_kiosk_finds_the_table_and_has_no_pointer,
    a_touch_on_the_turned_screen_plays_on,
    the_nightly_backup_runs,
    the_controller_comes_before_the_browser,
    a_silent_reader_is_shown_and_found_again,
    bad_settings_are_shown_and_the_table_starts_once_they_are_mended,
    the_kiosk_replaces_a_page_that_has_crashed,
    the_uplink_carries_the_hand_to_a_room,
    the_players_screen_is_on_the_second_display,
    each_page_keeps_to_its_own_display_when_the_other_is_unplugged,
    a_stop_leaves_the_lamps_dark_and_no_unit_of_ours_has_failed,
    with_no_controller_the_kiosk_shows_a_notice,
)


def press(pi, key, who="floor", **answers):
    time.sleep(2)  # no quicker than a person
    screen = pi.screen
    if not (offer := screen.offer(key)):
        raise Failed(f"There is no key {key}:\n{screen}")
    body = {"prompt": screen.view["prompt"], "key": key, "answers": answers}
    if offer["needs"]:
        body |= {"who": who, "pin": PIN, "reason": "Routine"}
    answer = pi.ask("/press", body)
    assert answer and answer["ok"], answer


def shows(pi, name, fits, players=False):
    until(lambda: time.sleep(3) or fits(pi.picture(name, players)), f"the picture {name}")


def _ask_sway(pi, question):
    socket = "/run/user/$(id -u doorcard-kiosk)/sway-ipc.*.$(pidof sway).sock"
    return json.loads(pi.run(f'sudo sh -c "swaymsg --raw --socket {socket} --type {question}"'))


def displays(pi):
    """The workspace that each display shows."""
    found = _ask_sway(pi, "get_outputs")
    return {each["name"]: each["current_workspace"] for each in found if each["active"]}


def focus(pi):
    """The window that the keypad's presses go to."""
    nodes = [_ask_sway(pi, "get_tree")]
    for node in nodes:
        nodes += node["nodes"]
    return next(node.get("app_id") for node in nodes if node["focused"])


def _share(picture, channel):
    """How much of a picture is plainly blue (0), green (1) or red (2)."""
    others = picture.astype(int).sum(axis=2) - picture[..., channel]
    return (picture[..., channel] > 0.6 * others + 8).mean()


def _has_words(picture):
    return (picture.min(axis=2) > 180).mean() > 0.003


def notice(picture):
    return _share(picture, 2) > 0.5 and _has_words(picture)


def notice_with_its_cause(picture):
    """That is in a dark box, which the notice of a lost connection lacks."""
    return notice(picture) and (picture.max(axis=2) < 42).mean() > 0.025


def felt(picture):
    return _share(picture[150:330], 1) > 0.4 and _share(picture, 2) < 0.3 and _has_words(picture)


def _green_at_the_foot(picture):
    """The players' felt runs on to the foot of the page, where the dealer's has a row of keys."""
    return _share(picture[-len(picture) // 9 :], 1) > 0.3


def dealers_felt(picture):
    return felt(picture) and not _green_at_the_foot(picture)


def players_felt(picture):
    return _share(picture, 1) > 0.6 and _has_words(picture) and _green_at_the_foot(picture)


def fault_line(picture):
    """An amber line across the top of the felt."""
    return felt(picture) and max(_share(picture[row : row + 1], 2) for row in range(40, 110)) > 0.8
