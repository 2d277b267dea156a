//! What a query matches, and in which order.

use super::Memory;

fn ranked(query: &str, notes: &[&str]) -> Vec<String> {
    let source: String = notes.iter().map(|note| format!("- {note}\n")).collect();
    Memory::of(&[("MEMORY.md", &source)]).search(query)
}

#[test]
fn any_script_matches_in_any_case_and_form() {
    for (query, text) in [
        ("STRASSE", "die Hauptstraße"),
        ("οδος", "ΟΔΌΣ"),
        ("МОСКВА", "живёт в Москве"),
        ("istanbul", "İSTANBUL"),
        ("café", "CAFE\u{301}"),
        ("cafe", "Café"),
        ("東京の会議はいつ？", "会議は火曜日に東京で"),
        ("猫", "我有一只猫。"),
        ("rust", "我喜欢Ｒｕｓｔ语言"),
        ("ﾃﾞｰﾀ", "データベース"),
        ("서울에서", "서울은 크다"),
        ("กาแฟ", "ฉันชอบกาแฟดำ"),
        ("كتاب", "الكِتَاب هنا"),
        ("हिन्दी", "मुझे हिन्दी पसंद है"),
        ("meetings", "A meeting"),
        ("c++?", "We use C++."),
        ("🎂", "Friday🎂"),
    ] {
        assert_eq!(ranked(query, &[text, "plain C, 大阪"]), [text], "{query}");
    }
}

#[test]
fn words_beat_their_starts_which_beat_their_insides() {
    assert_eq!(ranked("cat", &["a cat", "catty", "ducat", "other"]), ["a cat", "catty", "ducat"]);
    assert_eq!(ranked("at", &["at noon", "cat", "attic"]), ["at noon"]);
}

#[test]
fn a_phrase_beats_scattered_terms_which_beat_one_repeated() {
    let notes = ["a red fox", "fox, a red", "red red red red red"];
    assert_eq!(ranked("red fox", &notes), notes);
}

#[test]
fn a_rare_word_outweighs_the_common_ones_of_a_question() {
    let common: Vec<_> = (0..20).map(|n| format!("What is the plan {n}")).collect();
    let notes: Vec<_> = ["Wifi: guest"].into_iter().chain(common.iter().map(|it| &**it)).collect();
    assert_eq!(ranked("what is the wifi?", &notes)[0], "Wifi: guest");
}

#[test]
fn file_names_and_headings_count_for_less_and_the_newer_of_equals_is_first() {
    let mut memory = Memory::of(&[
        ("daily/2026-01-01.md", "- tea old\n"),
        ("daily/2026-01-02.md", "- tea new\n"),
        ("drinks.md", "# Tea\n\n- Sencha!\n\n# Coffee\n\n- Mocha\n"),
    ]);
    assert_eq!(memory.search("tea"), ["tea new", "tea old", "Sencha!"]);
    assert_eq!(memory.search("drinks").len(), 2);
}

#[test]
fn a_long_note_is_cut_around_the_match() {
    let shown = ranked("needle", &[&format!("{} needle {}", "İ".repeat(900), "é".repeat(900))]);
    assert!(shown[0].contains("needle"));
    assert_eq!(shown[0].chars().count(), 602);
}

#[test]
fn a_query_needs_a_word_and_is_bounded() {
    let many: String = (0..65).map(|n| format!("{n} ")).collect();
    for (query, reason) in [(" ? ", "no words"), (&many, "64 words"), (&"a".repeat(1025), "1 KiB")]
    {
        let error = Memory::of(&[]).service.to_search(query, None).err().unwrap();
        assert!(error.message.contains(reason), "{error}");
    }
}
