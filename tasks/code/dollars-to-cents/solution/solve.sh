#!/bin/bash
set -euo pipefail
edit() {
  sed "$2" "$1" >edited
  mv edited "$1"
}
edit catalog.json 's/"price"/"priceCents"/; s/8\.2/820/; s/4\.35/435/; s/19\.99/1999/; s/: 25/: 2500/'
edit lib/cart.mjs 's/\.price /.priceCents /'
edit lib/coupons.mjs 's/off: 5, minimum: 20/off: 500, minimum: 2000/; s|(amount \* percent) / 100|Math.round(&)|'
edit lib/shipping.mjs 's/50 ? 0 : 4\.9/5000 ? 0 : 490/'
edit lib/format.mjs 's|amount\.toFixed|(amount / 100).toFixed|'
edit lib/receipt.mjs 's/? 2 :/? 200 :/; s|floor(due)|floor(due / 100)|'
