//! The minor units of ISO 4217.

/// By their number of decimals. Codes that were withdrawn lately stay, as old events have them.
const CODES: [(u8, &str); 4] = [
    (0, "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF"),
    (3, "BHD IQD JOD KWD LYD OMR TND"),
    (4, "CLF UYW"),
    (
        2,
        "USD EUR GBP CNY RUB AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB \
         BOV BRL BSD BTN BWP BYN BZD CAD CDF CHE CHF CHW COP COU CRC CUC CUP CVE CZK DKK DOP DZD \
         EGP ERN ETB FJD FKP GEL GHS GIP GMD GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IRR JMD KES \
         KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN \
         MXV MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD SAR SBD SCR SDG \
         SEK SGD SHP SLE SLL SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USN \
         UYU UZS VED VES WST XCD XCG YER ZAR ZMW ZWG ZWL",
    ),
];

/// `None` for what is not a code in upper case.
pub(super) fn decimals(code: &str) -> Option<u8> {
    let lists = |codes: &str| codes.split(' ').any(|known| known == code);
    CODES.iter().find(|(_, codes)| lists(codes)).map(|(decimals, _)| *decimals)
}

/// The letters for a code that is given as its number, of the currencies that gateways give so.
pub(super) fn in_letters(code: String) -> String {
    const NUMBERS: &str = "156CNY 398KZT 643RUB 826GBP 840USD 933BYN 978EUR 980UAH 985PLN";
    let known = NUMBERS.split(' ').map(|both| both.split_at(3)).find(|(number, _)| *number == code);
    known.map_or(code, |(_, letters)| letters.to_owned())
}
