import json


def command() -> None:
    """Print the config's JSON Schema, with which editors complete and check its keys.

    Example: zec schema > zec.schema.json
    """
    from zec.config.settings import Config

    print(json.dumps(Config.model_json_schema(), indent=1))
