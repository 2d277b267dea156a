from importlib.resources import files


def words():
    return files("helpers").joinpath("words.txt").read_text().strip()
