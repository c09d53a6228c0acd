#!/usr/bin/env bash
# Keys of money, in a session whose locale prints it in another way.
# shellcheck source=test/scenarios/common.bash
. "$(dirname "$0")/common.bash"

if [[ ! -e /usr/share/i18n/locales/de_DE ]]; then
  echo "1..0 # SKIP needs glibc's locale sources"
  exit
fi

(umask 022 && localedef -i de_DE -f UTF-8 "$scratch/de_DE.UTF-8")
LOCPATH=$scratch new_server main

# shellcheck disable=SC2016
check 'the locale is in force, and changes no key' '1.234,50 €|{"$1,234.50"}|{"(\"$1,234.50\")"}|t' "$(sql \
  -c "SET lc_monetary = 'de_DE.UTF-8'" -c "
  SELECT amount, topk_keys(topk_agg(amount), 1), topk_keys(topk_agg(ROW(amount)), 1),
         topk_keys(topk_agg(amount), 1, NULL::money) = ARRAY[amount]
  FROM CAST (1234.5 AS money) amount GROUP BY 1")"
finish
