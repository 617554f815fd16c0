from termbag.analysis.alphabet import _composition_halves


def test_the_basic_plane_shows_every_way_in_which_its_characters_compose():
    for basic, whole in zip(_composition_halves(True), _composition_halves(False), strict=True):
        assert basic == {point for point in whole if point <= 0xFFFF}
