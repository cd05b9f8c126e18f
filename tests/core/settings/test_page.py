from footfall.core.settings import GROUPS
from tooling import settings_page


def test_the_settings_page_is_up_to_date():
    assert settings_page.PAGE.read_text("utf-8") == settings_page.page(GROUPS)
