"""Writes the types that `tsc` checks the pages' scripts against: python -m tests.wire_types

Pydantic describes each Python type as a JSON schema, and json2ts turns that into a .d.ts file
beside the module. The files are not committed, and no page loads them.
"""

import json
import subprocess
from pathlib import Path

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from controller.display import players, server, wire
from controller.room.office import wire as office
from controller.table.dealer_view import Menu
from controller.table.view import Facing
from firmware_bridge.signals import Button
from hw_sim.demo import room
from hw_sim.trace import story

JSON2TS = Path(__file__).parents[1] / "node_modules/.bin/json2ts"
# The types that scripts import from each module. Every class that these contain is written too.
TYPES = {
    wire: {
        "Message": wire.Message,
        "Answer": wire.Answer,
        "PostedPress": server.PostedPress,
        "Button": Button,
        "Facing": Facing,
        "Menu": Menu,
        "Value": str | int,
    },
    players: {"Message": players.Message},
    office: {
        "Message": office.Message,
        "Day": office.Day,
        "Search": office.Search,
        "Hand": office.Hand,
    },
    room: {"Fixtures": room.Fixtures, "Scene": room.Scene},
    story: {"PageData": story.PageData},
}


class ForTypeScript(GenerateJsonSchema):
    def field_title_should_be_set(self, schema):
        return False  # json2ts would make a named type of each title

    def field_is_required(self, field, total):
        # Every field of a dataclass is sent, even if it has a default.
        return field["type"] == "dataclass-field" or super().field_is_required(field, total)

    def dict_schema(self, schema):
        """A dict whose keys are a Literal has those properties, and no other."""
        found = super().dict_schema(schema)
        if keys := found.get("propertyNames", {}).get("enum"):
            properties = dict.fromkeys(keys, found["additionalProperties"])
            return {"type": "object", "properties": properties}
        return found


def json_schema(types):
    adapters = [(name, "serialization", TypeAdapter(kind)) for name, kind in types.items()]
    named, classes = TypeAdapter.json_schemas(adapters, schema_generator=ForTypeScript)
    definitions = {name: schema for (name, _), schema in named.items()} | classes["$defs"]
    text = json.dumps({"title": "Unused", "type": "object", "$defs": definitions})
    return text.replace('"prefixItems":', '"items":')  # json2ts knows tuples by the older name


if __name__ == "__main__":
    for module, types in TYPES.items():
        options = "--unreachableDefinitions", "--no-additionalProperties", "--no-format"
        with Path(module.__file__).with_suffix(".d.ts").open("w") as out:
            schema = json_schema(types)
            subprocess.run([JSON2TS, *options], input=schema, text=True, stdout=out, check=True)
