//! Parses and walks a generated XML document with namespaces, entities and comments.

fn main() {
    let mut text = String::from("<!DOCTYPE shop [<!ENTITY co 'Acme'>]><shop xmlns:p='urn:price'>");
    for i in 0..30000u32 {
        let (name, price) = (i.wrapping_mul(2654435761), i * 7919 % 1000);
        text += &format!(
            "<item id='{i}' p:cents='{price}'>\n  <name>caf\u{e9} &co; &#x41; {name:x}</name>\
             <!-- row {i} --><note><![CDATA[a < b]]></note><p:tax/></item>"
        );
    }
    text += "</shop>";
    let mut sum = 0usize;
    for _ in 0..8 {
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        for node in roxmltree::Document::parse_with_options(&text, options).unwrap().descendants() {
            let price = node.attribute(("urn:price", "cents")).map_or(0, str::len);
            sum = sum.wrapping_mul(31).wrapping_add(price + node.text().map_or(0, str::len));
        }
    }
    println!("{sum}");
}
