"""For commands that a reader will paste."""

import shlex

from django import template
from django.template.defaultfilters import stringfilter

register = template.Library()


@register.filter
@stringfilter
def quoted(word: str) -> str:
    return shlex.quote(word)
