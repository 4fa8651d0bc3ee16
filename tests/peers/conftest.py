"""Tests that need other programs. A missing one is a skip, or a failure under REQUIRE_PEERS."""

import os
import shutil

import pytest

from ..support import ROOT, run

PEERS = ROOT / ".peers"  # where .ci/install-peers puts what Debian lacks


def missing(what):
    (pytest.fail if os.environ.get("REQUIRE_PEERS") else pytest.skip)(f"{what} is not installed")


def program(name):
    folders = [*map(str, PEERS.glob("*/bin")), os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(folders)) or missing(name)


@pytest.fixture(scope="session")
def rscript():
    if run(
        program("Rscript"), "-e", "library(randomForest); library(ranger)", check=False
    ).returncode:
        missing("randomForest or ranger")
    return program("Rscript")


@pytest.fixture(scope="session")
def newer_rscript():
    return shutil.which("Rscript", path=PEERS / "r" / "newer" / "bin") or missing("the newer R")


@pytest.fixture(scope="session")
def node():
    if not (PEERS / "node_modules").exists():
        missing("the npm packages")
    os.environ["NODE_PATH"] = str(PEERS / "node_modules")
    return program("node")
