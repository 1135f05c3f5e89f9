"""The Compose file, which cannot be run without a container engine."""

from dataclasses import fields
from pathlib import Path

import yaml

from models.settings import Settings

COMPOSE = yaml.safe_load(Path(__file__).parents[2].joinpath("deploy/compose.yaml").read_text())
OURS = [each for each in COMPOSE["services"].values() if each["image"] == "byline"]


def test_one_service_builds_the_image_and_none_pulls_it():
    assert sum("build" in each for each in OURS) == 1
    assert {each["pull_policy"] for each in OURS} == {"build", "never"}


def test_every_setting_is_passed_on():
    wanted = {f"BYLINE_{each.name.upper()}" for each in fields(Settings)} - {"BYLINE_HOME"}
    wanted |= {"BYLINE_PUBLIC_URL", "SSL_CERT_FILE", "https_proxy"}
    assert [wanted - each["environment"].keys() for each in OURS] == [set()] * 5


def test_a_proxy_on_the_containers_network_is_trusted():
    [network] = COMPOSE["networks"]["default"]["ipam"]["config"]
    assert network["subnet"] in COMPOSE["services"]["web"]["environment"]["FORWARDED_ALLOW_IPS"]
