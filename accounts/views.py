from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import limits, roles, tokens
from accounts.access import accounts_only, signed_in, users_only, viewer
from accounts.addresses import address_digest
from accounts.forms import EmailForm, NewAccountForm, PasswordChangeForm, TokenForm
from accounts.guests import viewer_or_guest
from jobs.errors import Refusal


@require_POST
def guest(request: HttpRequest) -> HttpResponse:
    """Make sure that this browser is someone."""
    try:
        viewer_or_guest(request, simulated="simulated" in request.POST)
    except Refusal as refusal:
        return HttpResponse(str(refusal), content_type="text/plain", status=403)
    return HttpResponse(status=204)


def setup(request: HttpRequest, secret: str) -> HttpResponse:
    if not tokens.is_setup_token(secret):
        return render(request, "accounts/setup.html", status=404)
    # Someone who played before following the link stays one person, with one voice on each clip.
    form = NewAccountForm(request.POST or None, instance=viewer(request), initial={"username": ""})
    if form.is_valid():
        admin = form.save(commit=False)
        admin.address_digest = admin.address_digest or address_digest(request)
        try:
            tokens.create_first_admin(secret, admin)
        except Refusal:
            return render(request, "accounts/setup.html", status=404)
        login(request, admin)
        response = redirect("manage")
        limits.welcome_browser(request, response, admin)
        return response
    return render(request, "accounts/setup.html", {"form": form})


@never_cache
@users_only
def account(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/account.html")


@accounts_only
def change_password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = PasswordChangeForm(user, request.POST or None)
    if form.is_valid():
        user.set_password(form.cleaned_data["new_password1"])
        user.save(update_fields=["password"])
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed, and other browsers are signed out.")
        return redirect("account")
    return render(request, "accounts/change.html", {"form": form, "what": "password"})


@accounts_only
def change_email(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = EmailForm(user, request.POST or None, initial={"email": user.email})
    if form.is_valid():
        user.email = form.cleaned_data["email"]
        user.save(update_fields=["email"])
        messages.success(request, f"Your email is {'saved' if user.email else 'removed'}.")
        return redirect("account")
    return render(request, "accounts/change.html", {"form": form, "what": "email"})


@require_POST
@accounts_only
def ask_for_researcher_role(request: HttpRequest) -> HttpResponse:
    roles.ask_for_researcher_role(signed_in(request))
    messages.success(request, "You have asked for the researcher role.")
    back = request.POST.get("next")
    return (
        HttpResponseRedirect(back)
        if back and url_has_allowed_host_and_scheme(back, None)
        else redirect("account")
    )


@never_cache
@accounts_only
def api_tokens(request: HttpRequest) -> HttpResponse:
    user, form, secret = signed_in(request), TokenForm(request.POST or None), None
    if not user.is_researcher:
        messages.error(request, "API tokens need the researcher role.")
        return redirect("account")
    if form.is_valid():
        _, secret = tokens.issue_api_token(user, form.cleaned_data["name"])
        form = TokenForm()
    context = {"form": form, "secret": secret, "tokens": user.tokens.order_by("pk")}
    return render(request, "accounts/tokens.html", context)


@require_POST
@accounts_only
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    if tokens.revoke_api_token(signed_in(request), token_id):
        messages.success(request, "The token is revoked.")
    return redirect("tokens")
