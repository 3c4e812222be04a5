#!/usr/bin/env bash
# Retakes the pictures in docs/images from the real window, on a display of its own.
# Usage: scripts/screenshots.sh [BINARY]
# Needs xvfb, xdotool, imagemagick, curl, openssl, Mesa and fonts-noto-cjk.
set -euo pipefail
cd "$(dirname "$0")/.."

[ $# -gt 0 ] || cargo build
binary=${1:-target/debug/hookloupe}
work=$(mktemp -d)
children=()
finish() {
    # Newest first, so that the window closes before its display does.
    for child in $(printf '%s\n' "${children[@]}" | tac); do
        kill "$child" || continue
        wait "$child" || true
    done
    rm -rf "$work"
}
trap finish EXIT

export HOOKLOUPE_DATA_DIR=$work/data LANG=en_US.UTF-8
export SNAPEX=whsec_pictureOnlySnapex IRONIX=whsec_pictureOnlyIronix GITHUB=pictureOnly SHOP=whsec_pictureOnlyShop
unset WAYLAND_DISPLAY

# Prints the first match of a pattern in a file, once there is one.
await() { timeout 60 bash -c "until grep -soE -m1 '$1' '$2'; do sleep 0.2; done"; }
press() { for keys in "$@"; do xdotool key "$keys" sleep 1; done; }
run_command() { press ctrl+k && xdotool type "$1" && press Return; }
picture() { sleep 2 && import -window "$window" -strip "PNG24:docs/images/$1.png"; }

hmac() { printf %s "$2" | openssl dgst -sha256 -hmac "$1" -r | cut -d' ' -f1; }
post() { curl -s --noproxy '*' -o /dev/null -H 'Accept:' -H 'User-Agent:' -H 'Content-Type: application/json' "$url$1" --data-binary "${@:2}"; }

# snapex EVENT STATUS INVOICE [AGE]
snapex() {
    local time=$(($(date +%s) - ${4:-0}))
    local body='{"id":"'$1'","type":"invoice.'$2'","created_at":"'$created'","data":{"invoice_id":"'$3'","external_id":"order-1842","status":"'$2'","amount_usd":"25.00","description":"Заказ 1842 / 年度订阅","environment":"test"}}'
    post /snapex "$body" -H "Webhook-Id: $1" -H "Webhook-Timestamp: $time" -H "Webhook-Signature: v1=$(hmac "$SNAPEX" "$time.$body")"
    sleep 2
}

# ironix EVENT TYPE AMOUNT [SPACE]: with SPACE, the body is printed again after it was signed.
ironix() {
    local time body='{"id":"'$1'","event_type":"'$2'","created":'$began',"data":{"object":"checkout_session","id":"cs_'${1:4}'","amount":"'$3'","currency":"USDT","network":"TRON","livemode":false}}'
    time=$(date +%s)
    local signature spaced=${body//\":/\":${4:-}}
    signature=$(hmac "$IRONIX" "$time.$body")
    post /ironix "${spaced//,/,${4:-}}" -H "X-Timestamp: $time" -H "X-Signature: $signature"
    sleep 1
}

github() {
    local body='{"ref":"refs/heads/main","repository":{"full_name":"example/shop"}}'
    post /github "$body" -H 'X-GitHub-Event: push' -H "X-GitHub-Delivery: $1" -H "X-Hub-Signature-256: sha256=$(hmac "$GITHUB" "$body")"
}

Xvfb -displayfd 3 -screen 0 1440x860x24 3>"$work/display" 2>/dev/null &
children+=($!)
# A second Hookloupe stands in for the shop, and refuses what is not signed with its secret.
"$binary" listen --data-dir "$work/shop" --port 0 --quiet --strict --provider snapex --secret-env SHOP --reply-body '{"received":true}' 2>"$work/shop.log" &
children+=($!)
DISPLAY=:$(await '[0-9]+' "$work/display")
export DISPLAY

mkdir -p docs/images "$HOOKLOUPE_DATA_DIR"
echo '{"theme": "Dark"}' >"$HOOKLOUPE_DATA_DIR/window.json"
"$binary" --port "${PORT:-8787}" 2>"$work/window.log" &
children+=($!)
url=$(await 'http://[0-9.:]+' "$work/window.log")
window=$(timeout 60 xdotool search --sync --onlyvisible --name '^Hookloupe')
xdotool windowfocus "$window" mousemove 100 700
picture welcome

"$binary" endpoint add snapex --provider snapex --secret-env SNAPEX
"$binary" endpoint add ironix --provider ironixpay --secret-env IRONIX
"$binary" endpoint add github --provider github --secret-env GITHUB
"$binary" target add 'Local app' "$(await 'http://[0-9.:]+' "$work/shop.log")/hooks/snapex" --secret-env SHOP
began=$(date +%s)
created=$(date -u +%FT%T+00:00)

github 72d3162e-cc78-11e3-81ab-4c9367dc0958
github 72d3162e-cc78-11e3-81ab-4c9367dc0958
post /stripe '{"id":"evt_3Pq9","type":"charge.succeeded"}' -H "Stripe-Signature: t=$began,v1=$(hmac unknown '')"
snapex evt_2Lr8wD created INV-4C1M7PZ0
snapex evt_9Tn4xB expired INV-4C1M7PZ0 420
ironix evt_01j8q2 session.expired 80.00
ironix evt_01j8q2 session.expired 95.00
ironix evt_01j8w7 payout.completed 310.00
snapex evt_5Hc1vN created INV-7H2K9QX1
ironix evt_01j9x4 session.completed 140.49 ' '
snapex evt_3Bf6yR awaiting INV-7H2K9QX1
"$binary" endpoint set snapex --fail-first 1
sleep 1
snapex evt_8Qm2kT paid INV-7H2K9QX1
"$binary" endpoint set snapex --clear reply
sleep 8
snapex evt_8Qm2kT paid INV-7H2K9QX1

press Home
picture inspect
press ctrl+3
picture timeline
press ctrl+e ctrl+Return
picture resend
press ctrl+2 Down Down Down
picture diagnose
press Home ctrl+1
run_command 'dark and light'
picture inspect-light
