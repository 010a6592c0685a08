use mtqe_checks::Check::Language;
use mtqe_checks::Severity::Warning;

use crate::{check, errors};

/// Each translation of `source` is held as a whole, or passes.
fn whole(pair: &str, source: &str, held: &[&str], passed: &[&str]) {
    let held = held.iter().map(|&mt| (source, mt, mt));
    let cases: Vec<_> = held
        .chain(passed.iter().map(|&mt| (source, mt, "")))
        .collect();
    errors(Language, pair, &cases);
}

/// Each text, as its own translation, is held or passes.
fn copies(pair: &str, held: &[&str], passed: &[&str]) {
    held.iter().for_each(|text| whole(pair, text, &[text], &[]));
    passed
        .iter()
        .for_each(|text| whole(pair, text, &[], &[text]));
}

#[test]
fn another_language_of_one_script_is_held() {
    let source = "Your order has not been shipped yet";
    let german = "Ihre Bestellung wurde noch nicht versandt";
    let dutch = "Uw bestelling is nog niet verzonden";
    let spanish = "Su pedido todavía no ha sido enviado";
    let portuguese = "O seu pedido ainda não foi enviado";
    let polish = "Twoje zamówienie nie zostało jeszcze wysłane";
    let (russian, ukrainian) = (
        "Ваш заказ ещё не был отправлен",
        "Ваше замовлення ще не було відправлено",
    );
    let capitals = "VOTRE COMMANDE N'A PAS ENCORE ÉTÉ EXPÉDIÉE";
    whole(
        "en-de",
        source,
        &[dutch, spanish, polish, capitals],
        &[german, "Nicht versandt", "E-Mail-Adresse"],
    );
    whole(
        "en-de",
        source,
        &["The order has not left our warehouse"],
        &[],
    );
    whole("en-nl", source, &[german], &[dutch]);
    whole("en-es", source, &[portuguese], &[spanish]);
    whole("en-pt", source, &[spanish], &[portuguese]);
    whole("en-uk", source, &[russian], &[ukrainian]);
    whole("en-ru", source, &[ukrainian], &[russian]);
    whole("de-fr", german, &[source], &[capitals]);
    whole("en-US:en-GB", source, &[german], &[source]);
}

#[test]
fn it_is_silent_on_what_it_cannot_tell() {
    let source = "Your order has not been shipped yet";
    whole(
        "en-gl",
        source,
        &[],
        &["O seu pedido aínda non foi enviado"],
    );
    whole("en-ms", source, &[], &["Pesanan anda masih belum dihantar"]);
    whole("en-bs", source, &[], &["Vaša narudžba još nije poslana"]);
    whole("en-xx", source, &[], &["Ваш заказ ещё не был отправлен"]);
}

#[test]
fn another_script_is_held() {
    let (latin, cyrillic) = ("Datoteka nije sačuvana", "Датотека није сачувана");
    let source = "The file was not saved";
    whole("en-sr", source, &[], &[latin, cyrillic]);
    whole("en:sr-Latn", source, &[cyrillic], &[latin]);
    whole("en:sr-Cyrl", source, &[latin], &[cyrillic]);
    whole("en-nb", source, &[cyrillic], &["Filen ble ikke lagret"]);
    whole("en-ru", "Save", &["Speichern", "保存"], &["Сохранить"]);
    whole(
        "en-ja",
        "Open it in Adobe Acrobat Reader",
        &["파일 열기"],
        &["Adobe Acrobat Readerで開く"],
    );
    errors(
        Language,
        "en-de",
        &[
            ("Save the file now", "Speichern Sie jetzt die 文件", "文件"),
            ("Beijing is large", "Peking (北京) ist groß", ""),
            ("Choose 日本語 here", "Wählen Sie hier 日本語", ""),
            ("5 microns, 3 ohms", "5 μm, 3 Ω", ""),
        ],
    );
    errors(
        Language,
        "ru-en",
        &[("Откройте файл сейчас", "Open the файл now", "файл")],
    );
}

#[test]
fn chinese_and_japanese_are_told_apart() {
    let (simplified, traditional, japanese) = (
        "无法打开这个文件",
        "無法開啟這個檔案",
        "このファイルを開けません",
    );
    let source = "The file cannot be opened";
    whole("en-zh", source, &[japanese], &[simplified, traditional]);
    whole("en:zh-CN", source, &[traditional], &[simplified]);
    whole("en:zh-Hant", source, &[simplified], &[traditional]);
    whole(
        "en-ja",
        source,
        &[simplified, "设置"],
        &[japanese, "設定", "個人情報保護方針"],
    );
    whole(
        "en-ko",
        source,
        &[simplified, japanese],
        &["파일을 열 수 없습니다"],
    );
    copies("zh-ja", &[], &["中国"]);
}

#[test]
fn a_source_in_another_language_is_held() {
    let (english, german) = (
        "The printer is out of paper",
        "Der Drucker hat kein Papier mehr",
    );
    errors(
        Language,
        "en-de",
        &[
            (german, english, german),
            ("打印机缺纸", german, "打印机缺纸"),
        ],
    );
}

#[test]
fn copies_of_ordinary_words_are_held() {
    let held = [
        "EXIT",
        "CORROSIVE",
        "KEEP DRY",
        "ON/OFF",
        "Submit",
        "Settings",
        "Save As",
        "High Voltage",
        "Loading",
        "password",
        "12-month",
        "3rd",
        "Open Excel",
        "Passwordless",
        "Welcome to Acme Cloud Suite",
    ];
    let passed = [
        "PDF",
        "USB-C",
        "OK",
        "Status",
        "Name",
        "Email",
        "Wi-Fi",
        "iPhone 15",
        "Google",
        "Microsoft Office",
        "New York",
        "Ludwig van Beethoven",
        "5 kg",
        "XR-500",
        "user_name",
        "UNESCO",
        "%s",
        "www.example.com",
        "42",
    ];
    copies("en-de", &held, &passed);
    copies(
        "en-fr",
        &["WARNING", "Name"],
        &["DANGER", "Description", "Date"],
    );
    copies("en-ru", &["Status", "Name"], &["Email", "PDF", "Google"]);
    copies(
        "de-en",
        &["GEFAHR", "Abbrechen", "Tür nicht öffnen"],
        &["Name", "Siemens", "GmbH"],
    );
    copies("ru-en", &["Отмена"], &["PDF"]);
    copies("zh-en", &["是"], &[]);
    copies("es-pt", &[], &["CANCELAR", "Editar perfil"]);
    copies("en-US:en-GB", &[], &held);
    check(
        Language,
        Warning,
        "en-de",
        &[
            ("Nora Lindgren", "Nora Lindgren", "Nora Lindgren"),
            ("PDF", "PDF", ""),
        ],
    );
}

#[test]
fn a_long_copied_run_is_held() {
    let source = "Close the lid and keep the bottle away from heat.";
    errors(
        Language,
        "en-de",
        &[
            (
                source,
                "Schließen Sie den Deckel und keep the bottle away from heat.",
                "keep the bottle away from heat",
            ),
            (
                "She read The Lord of the Rings twice.",
                "Sie las zweimal The Lord of the Rings.",
                "",
            ),
            (
                "Type \"turn off the lights\" there.",
                "Geben Sie dort „turn off the lights“ ein.",
                "",
            ),
        ],
    );
}

#[test]
fn a_reworded_source_and_a_language_with_like_letters_are_held() {
    let held = [
        "Remove the cover before cleaning the filter",
        "Ta bort locket innan du rengör filtret",
        "Stäng alla fönster innan du lämnar byggnaden",
    ];
    let passed = ["Nimm das Cover ab, bevor du den Filter reinigst"];
    whole(
        "en-de",
        "Remove the cover before you clean the filter",
        &held,
        &passed,
    );
}
