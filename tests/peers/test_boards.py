"""Exports built for real boards: how much room they take, and whether they still answer right."""

import os
import re
import sys
from functools import cache

import pytest
from sklearn.datasets import load_digits
from sklearn.ensemble import RandomForestClassifier

import reference_bagging as rb

from ..formats.exports import case, in_float32
from ..support import ROOT, boston, run
from . import boards
from .conftest import program

# The processor of an Arduino Uno, and the language of its sketches.
AVR = ["-mmcu=atmega328p", "-Os", "-Wall", "-Wextra", "-Werror", "-std=gnu++11", "-x", "c++"]
# The little of Arduino's library that a sketch here uses. simavr prints what the port sends.
ARDUINO = """
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdlib.h>
struct {
    void begin(long) { UCSR0B = 1 << TXEN0; }
    void put(char c) { loop_until_bit_is_set(UCSR0A, UDRE0); UDR0 = c; }
    void println(const char *text) { put('<'); while (*text) put(*text++); put('>'); put('\\n'); }
    void println(int number) { char text[8]; println(itoa(number, text, 10)); }
} Serial;
void delay(long) {}
void setup(), loop();
int main() { setup(); loop(); sleep_mode(); }
"""
SKETCH = """
#include "model.h"
const float rows[][model_n_features] PROGMEM = {%s};
void setup() { Serial.begin(9600); }
void loop() {
    for (size_t row = 0; row < sizeof rows / sizeof *rows; row++) {
        float x[model_n_features];
        memcpy_P(x, rows[row], sizeof x);
        Serial.println(model_predict(x));
    }
}
"""


@cache
def fitted(name):
    """(model, rows)"""
    if name == "digits":
        X, y = (array.tolist() for array in load_digits(return_X_y=True))
        return rb.RandomForestClassifier(10).fit(X, y), X
    if name == "Boston":
        return rb.RandomForestRegressor().fit(*boston()), boston("test")[0]
    return case(name)


def on_an_uno(sketch, folder):
    (folder / "sketch.ino").write_text(ARDUINO + sketch)
    run(program("avr-g++"), *AVR, "sketch.ino", "-o", "sketch.elf", cwd=folder)
    done = run(program("simavr"), "-m", "atmega328p", "-f", 16_000_000, "sketch.elf", cwd=folder)
    return re.findall("<(.*?)>", done.stdout + done.stderr)


def test_ten_trees_on_digits_take_under_5_bytes_a_node_and_no_more_than_emlearn(tmp_path):
    model = fitted("digits")[0]
    ours = boards.flash(model, tmp_path)
    assert ours < 5 * boards.n_nodes(model)
    forest = RandomForestClassifier(10, random_state=0).fit(*load_digits(return_X_y=True))
    source = boards.emlearn_source(forest, "loadable", "int16_t")
    assert ours <= boards.cortex_m4(source, ["model_predict"], tmp_path)[0]


def test_a_default_regressor_takes_under_10_bytes_a_node(tmp_path):
    model = fitted("Boston")[0]
    assert boards.flash(model, tmp_path) < 10 * boards.n_nodes(model)


@pytest.mark.parametrize("float32", [False, True])
@pytest.mark.parametrize("name", ["digits", "numbers", "soft", "hard", "every kind"])
def test_the_stated_flash_and_ram_are_enough_and_not_far_off(name, float32, tmp_path):
    needs = fitted(name)[0].export(tmp_path / "model.c", float32=float32)
    source = (tmp_path / "model.c").read_text()
    used, ram = boards.cortex_m4(source, ["model_predict"], tmp_path)
    assert used <= needs.flash <= used + 2000
    assert ram <= needs.ram <= ram + 200
    public = re.findall(r"^(?!static)\w[\w *]*?(model_\w+)(?:\(|\[\])", source, re.M)
    extra = int(re.search("up to ([0-9,]+)", needs.conditions)[1].replace(",", ""))
    assert used < boards.cortex_m4(source, public, tmp_path)[0] <= needs.flash + extra


def test_the_float32_form_does_no_arithmetic_in_doubles(tmp_path):
    for name in "soft", "every kind":
        fitted(name)[0].export(tmp_path / "model.c", float32=True)
        run(program("arm-none-eabi-gcc"), *boards.CORTEX_M4.split(), "-c", "model.c", cwd=tmp_path)
        assert "__aeabi" not in run("arm-none-eabi-nm", "-u", "model.o", cwd=tmp_path).stdout


@pytest.mark.parametrize("name", ["digits", "soft", "near ties"])
def test_an_arduino_uno_gives_the_librarys_classes(name, tmp_path):
    model, rows = fitted(name)
    rows = in_float32(rows[-40:])
    model.export(tmp_path / "model.h", float32=True)
    table = str(model.columns_.encode(rows))[1:-1].replace("nan", "NAN")
    found = on_an_uno(SKETCH % table.replace("[", "{").replace("]", "}"), tmp_path)
    assert [model.classes_[int(place)] for place in found] == model.predict(rows)


def test_doubles_are_refused_where_they_are_short(tmp_path):
    fitted("soft")[0].export(tmp_path / "model.h")
    done = run(program("avr-g++"), *AVR, "-c", "model.h", cwd=tmp_path, check=False)
    assert done.returncode and "export the model with --float32" in done.stderr


def test_ten_trees_on_digits_run_in_64_kb_of_micropython(tmp_path):
    model, rows = fitted("digits")
    boards.compile_for_micropython(model, rows, tmp_path)
    assert boards.answers_in_heap(tmp_path, "64K") == list(map(str, model.predict(rows)))


@pytest.mark.parametrize("name", ["digits", "numbers", "soft", "many levels"])
def test_the_stated_heap_is_enough_and_not_far_off(name, tmp_path):
    model, rows = fitted(name)
    needs = boards.compile_for_micropython(model, rows[:20], tmp_path)
    assert boards.answers_in_heap(tmp_path, needs.ram)
    assert boards.answers_in_heap(tmp_path, needs.ram // 3) is None


def test_the_walk_through_gives_what_it_says(tmp_path):
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    tools = [os.path.dirname(program(name)) for name in ("mpy-cross", "micropython", "g++")]
    path = os.pathsep.join([os.path.dirname(sys.executable), *tools, os.environ["PATH"]])
    env, printed = {"PATH": path, "PYTHONPATH": str(ROOT)}, []
    page = (ROOT / "spec/guide/walkthrough-board.md").read_text()
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.S):
        if kind == "cpp":
            (tmp_path / "check.cpp").write_text(block)
        elif kind == "ino":
            printed += on_an_uno(block, tmp_path)
        elif kind == "sh":
            printed += run("bash", "-ec", block, cwd=tmp_path, env=env).stdout.split()
        else:
            commands = "\n".join(re.findall(r"^\$ (.*)", block, re.M))
            run("bash", "-ec", commands, cwd=tmp_path, env=env)
    assert printed == ["same", "7", "7"]
